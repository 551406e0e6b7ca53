package python

import _ "embed" // for the examples

// Example is a ready-made scorer for the editor.
type Example struct{ Name, Code string }

// Examples are the scorers that the editor offers, simplest first. All score from 0 to 1.
var Examples = []Example{
	{"Short enough", exampleLength},
	{"Close to the reference", exampleSimilarity},
	{"Has the reference's numbers", exampleNumbers},
	{"JSON with required fields", exampleJSON},
	{"Citations point to passages", exampleCitations},
	{"Does not repeat itself", exampleRepetition},
}

var (
	//go:embed examples/length.py
	exampleLength string
	//go:embed examples/similarity.py
	exampleSimilarity string
	//go:embed examples/reference_numbers.py
	exampleNumbers string
	//go:embed examples/json_fields.py
	exampleJSON string
	//go:embed examples/citations.py
	exampleCitations string
	//go:embed examples/repetition.py
	exampleRepetition string
)

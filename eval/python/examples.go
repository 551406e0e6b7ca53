package python

import (
	_ "embed" // for the examples

	"assay/eval/text"
)

// Example is a ready-made scorer for the editor.
type Example struct {
	// Name identifies it in a form, and Label is what users read.
	Name  string
	Label text.Message
	Code  string
}

// Examples are the scorers that the editor offers, simplest first. All score from 0 to 1.
var Examples = []Example{
	{"length", text.New("Short enough"), exampleLength},
	{"similarity", text.New("Close to the reference"), exampleSimilarity},
	{"reference_numbers", text.New("Has the reference's numbers"), exampleNumbers},
	{"json_fields", text.New("JSON with required fields"), exampleJSON},
	{"citations", text.New("Citations point to passages"), exampleCitations},
	{"repetition", text.New("Does not repeat itself"), exampleRepetition},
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

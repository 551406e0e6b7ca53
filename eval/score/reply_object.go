package score

import "assay/eval/llm"

// ReadReply finds the JSON object that has a key in a model's reply, as for a judge's, and decodes it.
// Its error completes "The reply could not be used:".
func ReadReply(reply llm.Reply, key string, into any) error {
	object, err := verdictIn(reply, key)
	if err != nil {
		return err
	}
	return decodeVerdict(object, into)
}

// TextSchema asks for an object with exactly these fields, in this order, each of them text.
func TextSchema(names ...string) *llm.Schema {
	fields := make([]field, len(names))
	for i, name := range names {
		fields[i] = field{name, stringSchema}
	}
	return &llm.Schema{Name: names[len(names)-1], JSON: objectSchema(fields...)}
}

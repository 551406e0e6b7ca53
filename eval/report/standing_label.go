package report

import "assay/eval/text"

var standingLabels = map[Standing]text.Message{
	Better:      text.New("Clearly better"),
	Worse:       text.New("Clearly worse"),
	Unclear:     text.New("No clear difference"),
	NotCompared: text.New("Not compared"),
}

// Label names a standing in a table or a badge.
func (s Standing) Label() text.Message { return standingLabels[s] }

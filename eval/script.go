package eval

import (
	"unicode"

	"assay/eval/text"
)

type script struct {
	key    string
	label  text.Message
	tables []*unicode.RangeTable
}

// The indexes of the scripts that Script treats specially.
const (
	latinScript = iota
	chineseScript
	japaneseScript
)

var scripts = []script{
	latinScript:    {"latin", text.New("Latin"), []*unicode.RangeTable{unicode.Latin}},
	chineseScript:  {"chinese", text.New("Chinese"), []*unicode.RangeTable{unicode.Han}},
	japaneseScript: {"japanese", text.New("Japanese"), []*unicode.RangeTable{unicode.Hiragana, unicode.Katakana}},
	{"korean", text.New("Korean"), []*unicode.RangeTable{unicode.Hangul}},
	{"cyrillic", text.New("Cyrillic"), []*unicode.RangeTable{unicode.Cyrillic}},
	{"arabic", text.New("Arabic"), []*unicode.RangeTable{unicode.Arabic}},
	{"hebrew", text.New("Hebrew"), []*unicode.RangeTable{unicode.Hebrew}},
	{"greek", text.New("Greek"), []*unicode.RangeTable{unicode.Greek}},
	{"thai", text.New("Thai"), []*unicode.RangeTable{unicode.Thai}},
	{"devanagari", text.New("Devanagari"), []*unicode.RangeTable{unicode.Devanagari}},
	{"bengali", text.New("Bengali"), []*unicode.RangeTable{unicode.Bengali}},
	{"tamil", text.New("Tamil"), []*unicode.RangeTable{unicode.Tamil}},
}

const (
	// scriptSample is how many bytes of a text decide its script.
	scriptSample = 400
	// latinDiscount is how many Latin letters weigh as much as one of another script. Text in any language holds
	// product names and codes in Latin letters.
	latinDiscount = 4
)

// Script names the script that a text is mostly written in, or returns "" if it has no letter of a known one.
func Script(words string) string {
	weights := make([]int, len(scripts))
	for _, r := range words[:min(len(words), scriptSample)] {
		if r <= unicode.MaxASCII {
			if unicode.IsLetter(r) {
				weights[latinScript]++
			}
			continue
		}
		for i := range scripts {
			if !unicode.IsOneOf(scripts[i].tables, r) {
				continue
			}
			if weights[i]++; i != latinScript {
				weights[i] += latinDiscount - 1
			}
			break
		}
	}
	if weights[japaneseScript] > 0 { // Japanese is written with Chinese characters too
		weights[japaneseScript] += weights[chineseScript]
	}
	key, most := "", 0
	for i, weight := range weights {
		if weight > most {
			key, most = scripts[i].key, weight
		}
	}
	return key
}

// ScriptLabel returns what Script returned as people read it.
func ScriptLabel(key string) text.Message {
	for _, s := range scripts {
		if s.key == key {
			return s.label
		}
	}
	return text.Verbatim(key)
}

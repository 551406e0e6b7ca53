package extract

import (
	"math"
	"slices"
	"unicode"
)

// How far text stands from the line, as a share of its size, if it is raised or lowered.
const leastRise, leastDrop, mostShift = 0.2, 0.1, 0.8

// falseBreak returns the length of the space or line break at i, if PDFium made it up only because the text moves up or
// down there: the characters on its two sides touch. Otherwise it returns 0.
func (p *textPage) falseBreak(all []rune, i int) (length int) {
	switch {
	case i == 0 || i+2 >= len(all):
		return 0
	case all[i] == '\r':
		length = 2
	case all[i] == ' ' && (unicode.IsDigit(all[i-1]) || unicode.IsDigit(all[i+1])):
		length = 1
	default:
		return 0
	}
	size, sin, cos := p.setting(i - 1)
	shift := math.Abs(p.baseline(i+length, sin, cos) - p.baseline(i-1, sin, cos))
	if shift < leastDrop*size || shift > mostShift*size {
		return 0
	}
	_, end := p.extent(i-1, sin, cos)
	start, _ := p.extent(i+length, sin, cos)
	if math.Abs(start-end) > 0.15*size {
		return 0
	}
	return length
}

// flatten returns a word's letters, with its exponents marked. Measuring each letter is slow, so it looks only at words
// that have a digit.
func (p *textPage) flatten(w word, size, sin, cos float64) []rune {
	if !slices.ContainsFunc(w.letters, unicode.IsDigit) {
		return w.letters
	}
	line, spans := p.baseline(w.first(), sin, cos), make([]span, len(w.letters))
	for i, r := range w.letters {
		spans[i].text = string(r)
		if rise := (p.baseline(w.at[i], sin, cos) - line) / size; rise > leastRise {
			spans[i].height = raised
		} else if rise < -leastDrop {
			spans[i].height = lowered
		}
	}
	return []rune(flatten(spans))
}

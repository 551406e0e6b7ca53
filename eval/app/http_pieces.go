package app

import (
	"slices"
	"strings"

	"assay/eval"
)

// pieces gathers the texts of a stream's events. They can be read in two ways: joined, or by the last alone.
// One stream does not always show which is right: "30" and then "308" is either 30308 or 308.
type pieces struct {
	joined strings.Builder
	// last is the last text that is not blank, and count is how many of those have come.
	last  string
	count int
	// recent holds the last few texts, trimmed, without those that only repeat the one before.
	recent []string
	// growth is how many texts in a row have repeated the one before and added to it.
	growth int
	// cumulative says that each text has proved to be the whole answer so far, and wholeAtEnd that the last has proved
	// to be all the others together.
	cumulative, wholeAtEnd bool
}

const recentTexts = 8

// add takes the next text. events is the application's own setting, which may be empty.
func (p *pieces) add(text, events string) {
	if trimmed := strings.TrimSpace(text); trimmed != "" {
		if events == "" {
			p.examine(trimmed)
		}
		p.last = text
		p.count++
	}
	// Joined, the answers so far would take far more room than the answer does.
	if p.cumulative {
		p.joined.Reset()
	} else if p.joined.Len() <= eval.MaxReplyBytes {
		p.joined.WriteString(text)
	}
}

// examine looks at a new text for evidence of how the texts are to be read.
func (p *pieces) examine(text string) {
	previous := strings.TrimSpace(p.last)
	if text == previous {
		return
	}
	if previous != "" && strings.HasPrefix(text, previous) {
		p.growth++
	} else {
		p.growth = 0
	}
	p.cumulative = p.cumulative || p.growth >= 2 && distinctive(previous)
	p.wholeAtEnd = p.count >= 2 && len(text) > len(previous) &&
		strings.HasSuffix(strings.TrimSpace(p.joined.String()), text) && distinctive(text)
	if len(p.recent) == recentTexts {
		p.recent = slices.Delete(p.recent, 0, 1)
	}
	p.recent = append(p.recent, text)
}

// distinctive reports whether text is too varied for an event to repeat it by chance, as one might "ha" or "10".
func distinctive(text string) bool {
	const enough = 10
	seen := make([]rune, 0, enough)
	for _, r := range text {
		if !slices.Contains(seen, r) {
			if seen = append(seen, r); len(seen) == enough {
				return true
			}
		}
	}
	return false
}

// size returns how many bytes the answer has so far.
func (p *pieces) size(events string) int {
	if events == eval.EventsReplace {
		return len(p.last)
	}
	return max(p.joined.Len(), len(p.last))
}

// read returns the answer that the texts make, if the events are of this shape.
func (p *pieces) read(events string) string {
	if events == eval.EventsReplace {
		return p.last
	}
	return p.joined.String()
}

// proves returns the only shape that could have made these texts, or "" if there is more than one.
func (p *pieces) proves() string {
	switch n := len(p.recent); {
	case p.wholeAtEnd, p.cumulative && lastRepeats(p.recent):
		return eval.EventsReplace
	case n == 0, p.cumulative, lastRepeats(p.recent):
		return ""
	case n > 2 && lastRepeats(p.recent[:n-1]): // the answer so far may be followed by a word such as "Done"
		return ""
	}
	return eval.EventsAppend
}

// fits reports whether a service whose events are of this shape could have sent these texts.
func (p *pieces) fits(events string) bool {
	if events == eval.EventsReplace {
		return len(p.recent) == 0 || p.wholeAtEnd || lastRepeats(p.recent)
	}
	return !p.cumulative && !p.wholeAtEnd
}

// lastRepeats reports whether the last text could be a whole answer that the others led up to. It allows for a service
// that rewrites a little as it goes, to add a citation or to move a cursor.
func lastRepeats(texts []string) bool {
	earlier, last := texts[:len(texts)-1], texts[len(texts)-1]
	repeated := 0
	for _, text := range earlier {
		const shortestRewritten = 4
		rewritten := len(text) >= shortestRewritten && strings.HasPrefix(last, text[:(len(text)+1)/2])
		if text != last && (rewritten || strings.Contains(last, text)) {
			repeated++
		}
	}
	return 2*repeated >= len(earlier)
}

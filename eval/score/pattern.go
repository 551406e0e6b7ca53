package score

import (
	"errors"
	"io"
	"regexp"
	"regexp/syntax"
	"strings"
	"time"

	"assay/eval/text"
)

// Matching takes at most one step for each part of the pattern at each byte of the text.
const (
	patternStep = 5 * time.Nanosecond
	// maxPatternSteps allows a pattern of 500 parts on 1 MB.
	maxPatternSteps = 500_000_000
	// briefSteps are soon done. A match that could pass the limit gets this many, since many end early in the text.
	briefSteps = 10_000_000
)

// pattern is a regular expression that knows what a match can cost.
type pattern struct {
	*regexp.Regexp
	// parts is the pattern's size with every repeat, such as {500}, written out.
	parts int64
}

var unsupportedSyntax = regexp.MustCompile(`^(\(\?<?[=!]|\\[1-9])`)

func compilePattern(written string) (pattern, error) {
	compiled, err := regexp.Compile(written)
	fault, ok := errors.AsType[*syntax.Error](err)
	switch {
	case !ok:
		return pattern{compiled, patternParts(written)}, err
	case unsupportedSyntax.MatchString(fault.Expr):
		return pattern{}, text.Errorf("Patterns cannot look ahead, look behind or refer back, as %s does. "+
			"Use several rules, or a Python scorer.", quote(fault.Expr))
	}
	return pattern{}, text.Errorf("The pattern is not a valid regular expression: %s in %s.", fault.Code, quote(fault.Expr))
}

// patternParts compiles only a pattern that may hold a repeat. Any other has about as many parts as it has bytes.
func patternParts(written string) int64 {
	if strings.Contains(written, "{") {
		if parsed, err := syntax.Parse(written, syntax.Perl); err == nil {
			if program, err := syntax.Compile(parsed.Simplify()); err == nil {
				return int64(len(program.Inst))
			}
		}
	}
	return int64(max(1, len(written)))
}

// find returns where the pattern first matches, or nil. It fails if that is too costly, or if the work is stopped.
func (p pattern) find(e *effort, subject string) ([]int, error) {
	steps := p.parts * int64(len(subject))
	if err := e.spend(time.Duration(min(steps, maxPatternSteps)) * patternStep); err != nil {
		return nil, err
	}
	if steps <= briefSteps {
		return p.FindStringIndex(subject), nil
	}
	reader := &limitedText{Reader: strings.NewReader(subject), effort: e, left: int64(len(subject)) + 1}
	if steps > maxPatternSteps {
		reader.left = briefSteps / p.parts
	}
	// The matcher takes a reader that gives up for the end of the text, so its answer then means nothing.
	span := p.FindReaderIndex(reader)
	if err := e.ctx.Err(); err != nil {
		return nil, err
	}
	if reader.left < 0 {
		return nil, text.Errorf("The pattern %s is too costly for a text of %d bytes; it can search up to %d. "+
			"Shorten it, or lower its repeat counts.", quote(p.String()), len(subject), maxPatternSteps/p.parts)
	}
	return span, nil
}

// limitedText ends early when its characters left run out, or the work is stopped.
type limitedText struct {
	*strings.Reader
	effort *effort
	left   int64
}

func (t *limitedText) ReadRune() (rune, int, error) {
	if t.left--; t.left < 0 || t.effort.ctx.Err() != nil {
		return 0, 0, io.EOF
	}
	return t.Reader.ReadRune()
}

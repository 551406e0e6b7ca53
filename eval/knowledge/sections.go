package knowledge

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// section is the text between one Markdown heading, or the start of a page, and the next.
type section struct {
	// headings lead from the outermost to the section's own.
	headings   []string
	paragraphs []string
	page       int
	// continued marks the rest of a section that has text on an earlier page.
	continued bool
}

// outline gathers sections from lines.
type outline struct {
	done     []section
	current  section
	levels   []int
	lines    []string
	inFenced string
}

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2029", "\n\n")

// sections divides a text at headings and blank lines, except inside fenced code.
func sections(text string) []section {
	var o outline
	for line := range strings.SplitSeq(newlines.Replace(text), "\n") {
		level, title := headingOf(line)
		switch {
		case o.inFenced != "":
			o.lines = append(o.lines, line)
			if strings.HasPrefix(strings.TrimSpace(line), o.inFenced) {
				o.inFenced = ""
			}
		case pageOf(line) > 0:
			o.startPage(pageOf(line))
		case level > 0:
			o.startSection(level, title)
		case strings.TrimSpace(line) == "" || len(o.lines) == 0 && isRule(line):
			o.endParagraph()
		default:
			o.lines, o.inFenced = append(o.lines, line), fenceOf(line)
		}
	}
	o.endParagraph()
	return append(o.done, o.current)
}

func (o *outline) endParagraph() {
	if paragraph := strings.TrimSpace(strings.Join(o.lines, "\n")); paragraph != "" {
		o.current.paragraphs = append(o.current.paragraphs, paragraph)
	}
	o.lines = o.lines[:0]
}

func (o *outline) startPage(page int) {
	if o.endParagraph(); len(o.current.paragraphs) > 0 {
		o.done = append(o.done, o.current)
		o.current = section{headings: o.current.headings, continued: true}
	}
	o.current.page = page
}

func (o *outline) startSection(level int, title string) {
	o.endParagraph()
	outer, _ := slices.BinarySearch(o.levels, level)
	// A heading with only subsections under it lives on in their headings.
	if len(o.current.paragraphs) > 0 || outer < len(o.levels) {
		o.done = append(o.done, o.current)
	}
	o.levels = append(o.levels[:outer], level)
	o.current = section{headings: append(slices.Clone(o.current.headings[:outer]), title), page: o.current.page}
	if utf8.RuneCountInString(title) > titleLength {
		o.current.paragraphs = []string{title}
	}
}

// headingOf returns the level and the title of a line such as "## Refunds", or level 0.
func headingOf(line string) (level int, title string) {
	rest := strings.TrimLeft(line, "#")
	level, title = len(line)-len(rest), strings.TrimSpace(rest)
	if level > 6 || title == "" || !strings.HasPrefix(rest, " ") {
		return 0, ""
	}
	return level, title
}

// fenceOf returns the fence with which a line opens a block of code, or "".
func fenceOf(line string) string {
	line, _, _ = strings.Cut(line, "\n")
	// Only three tildes count, since plain text underlines its titles with longer runs.
	if rest, ok := strings.CutPrefix(line, "~~~"); ok && !strings.Contains(rest, "~") {
		return "~~~"
	}
	rest := strings.TrimLeft(line, "`")
	if len(line)-len(rest) < 3 || strings.Contains(rest, "`") {
		return ""
	}
	return line[:len(line)-len(rest)]
}

func isRule(line string) bool {
	return len(line) >= 3 && line[0] != ' ' && strings.Trim(line, "-*_ ") == ""
}

// QuestionSection writes a question and its answer as one section with one paragraph, which keeps them in one passage.
func QuestionSection(question, answer string) string {
	var lines strings.Builder
	for line := range strings.SplitSeq(newlines.Replace(answer), "\n") {
		if level, _ := headingOf(line); level > 0 || fenceOf(line) != "" || isRule(line) {
			line = " " + line
		}
		if strings.TrimSpace(line) != "" {
			lines.WriteString(line + "\n")
		}
	}
	if lines.Len() == 0 {
		return ""
	}
	return "## " + strings.Join(strings.Fields(question), " ") + "\n" + lines.String() + "\n"
}

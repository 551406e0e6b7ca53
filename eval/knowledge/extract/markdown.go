package extract

import (
	"strings"
)

// tableBytes keeps each part of a long table within one passage.
const tableBytes = 1400

// oneLine collapses all white space.
func oneLine(words string) string { return strings.Join(strings.Fields(words), " ") }

// literal indents each line that would otherwise be taken for a heading, a fence or a page mark.
func literal(words string) string {
	return strings.NewReplacer("\n#", "\n #", "\n```", "\n ```", "\n~~~", "\n ~~~", "\n<!--", "\n <!--").Replace("\n" + words)[1:]
}

func heading(level int, title string) string {
	return strings.Repeat("#", min(level, 6)) + " " + oneLine(title)
}

// table writes rows, of which the first is the header.
func table(rows [][]string) string {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	var lines []string
	for i, row := range rows {
		cells := make([]string, columns)
		for c, cell := range row {
			cells[c] = strings.ReplaceAll(oneLine(cell), "|", `\|`)
		}
		if lines = append(lines, "| "+strings.Join(cells, " | ")+" |"); i == 0 {
			lines = append(lines, strings.Repeat("|---", columns)+"|")
		}
	}
	return strings.Join(lines, "\n")
}

// repeatTableHeaders cuts each long table between rows, and heads every part, so that its passages make sense alone.
func repeatTableHeaders(markdown string) string {
	var out strings.Builder
	var previous, header string
	size := 0
	for line := range strings.Lines(markdown) {
		switch {
		case !strings.HasPrefix(line, "|"):
			header = ""
		case header == "" && strings.Contains(line, "-") && strings.Trim(line, "|-: \n") == "":
			header, size = previous+line, 0
		case header != "" && len(header) < tableBytes/2:
			if size > 0 && len(header)+size+len(line) > tableBytes {
				out.WriteString("\n" + header)
				size = 0
			}
			size += len(line)
		}
		out.WriteString(line)
		previous = line
	}
	return out.String()
}

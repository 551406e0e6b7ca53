package docfile

import (
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	source "github.com/yuin/goldmark/text"
	"go.yaml.in/yaml/v3"

	"assay/eval/knowledge"
)

var (
	frontMatter = regexp.MustCompile(`(?s)\A(?:---[ \t]*[\r\n](.*?)[\r\n]---|\+\+\+[ \t]*[\r\n](.*?)[\r\n]\+\+\+)[ \t]*(?:[\r\n]|\z)`)
	tomlTitle   = regexp.MustCompile(`(?m)^title *= *["'](.+)["']`)
	comment     = regexp.MustCompile(`(?s)<!--.*?-->`)
)

// withoutFrontMatter removes the settings with which a site's page starts. Their title stays, as the first heading.
func withoutFrontMatter(markdown string) string {
	found := frontMatter.FindStringSubmatch(markdown)
	if found == nil {
		return markdown
	}
	var settings map[string]any
	if found[2] == "" && (yaml.Unmarshal([]byte(found[1]), &settings) != nil || len(settings) == 0) {
		return markdown // text between two rules
	}
	title, _ := settings["title"].(string)
	if named := tomlTitle.FindStringSubmatch(found[2]); named != nil {
		title = named[1]
	}
	body := strings.TrimLeft(markdown[len(found[0]):], "\r\n")
	if title == "" || body == "" || strings.HasPrefix(body, "# ") {
		return body
	}
	return "# " + strings.Join(strings.Fields(title), " ") + "\n\n" + body
}

// withoutComments removes HTML comments, except those in code and Assay's own marks of pages.
func withoutComments(markdown string) string {
	if !strings.Contains(markdown, "<!--") {
		return markdown
	}
	var out strings.Builder
	done := 0
	strip := func(start, stop int) {
		out.WriteString(markdown[done:start])
		out.WriteString(comment.ReplaceAllStringFunc(markdown[start:stop], func(found string) string {
			if knowledge.IsPageMark(found) {
				return found
			}
			return ""
		}))
		done = stop
	}
	root := goldmark.DefaultParser().Parse(source.NewReader([]byte(markdown)))
	_ = ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // which returns no error
		if raw, ok := node.(*ast.RawHTML); ok && entering {
			strip(raw.Segments.At(0).Start, raw.Segments.At(raw.Segments.Len()-1).Stop)
		} else if block, ok := node.(*ast.HTMLBlock); ok && entering {
			strip(block.Lines().At(0).Start, max(block.Lines().At(block.Lines().Len()-1).Stop, block.ClosureLine.Stop))
		}
		return ast.WalkContinue, nil
	})
	return out.String() + markdown[done:]
}

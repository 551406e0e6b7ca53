package kit

import (
	"context"
	"html"
	"io"
	"strings"

	"github.com/a-h/templ"

	"assay/eval/text"
)

// Markup shows a message that has links or emphasis inside it, so that it is translated as one sentence.
// The format is HTML. An argument that is a component is rendered; any other is escaped, so it takes %s and not %q.
func Markup(format string, args ...any) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		safe := make([]any, len(args))
		for i, arg := range args {
			switch arg := arg.(type) {
			case int, int64, float64, text.Count:
				safe[i] = arg
			case templ.Component:
				var rendered strings.Builder
				if err := arg.Render(ctx, &rendered); err != nil {
					return err
				}
				safe[i] = rendered.String()
			default:
				safe[i] = html.EscapeString(text.T(ctx, "%s", arg))
			}
		}
		_, err := io.WriteString(w, text.T(ctx, format, safe...))
		return err
	})
}

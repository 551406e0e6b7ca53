package text

import (
	"context"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var english = message.NewPrinter(language.English)

type printerKey struct{}

// WithPrinter returns a context in which messages are put into the printer's language.
func WithPrinter(ctx context.Context, printer *message.Printer) context.Context {
	return context.WithValue(ctx, printerKey{}, printer)
}

func printerOf(ctx context.Context) *message.Printer {
	if printer, ok := ctx.Value(printerKey{}).(*message.Printer); ok {
		return printer
	}
	return english
}

// T is New and In at once, for a message that is shown where it is written.
func T(ctx context.Context, format string, args ...any) string {
	if len(args) == 0 {
		return printerOf(ctx).Sprintf(format)
	}
	return New(format, args...).In(ctx)
}

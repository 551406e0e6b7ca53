package app

import (
	"context"
	"regexp"

	"assay/eval"
)

type repeatKey struct{}

// WithRepeat tells an application which repeat of a row it is asked for, counting from 0. After the first, it avoids
// what would bring the same answer back: a model gets another seed, and HTTP caches are told to stand aside.
func WithRepeat(ctx context.Context, repeat int) context.Context {
	if repeat == 0 {
		return ctx
	}
	return context.WithValue(ctx, repeatKey{}, repeat)
}

func repeatOf(ctx context.Context) int {
	repeat, _ := ctx.Value(repeatKey{}).(int)
	return repeat
}

// fixedSeed matches a seed that is written out as a number, in JSON, a form or a URL's query.
var fixedSeed = regexp.MustCompile(`(?i)(^|[?&])(random_)?seed=\d|"(random_)?seed"\s*:\s*"?\d`)

// SendsFixedSeed reports whether a service's request has the same seed every time.
func SendsFixedSeed(spec eval.App) bool {
	return fixedSeed.MatchString(spec.URL) || fixedSeed.MatchString(spec.Body)
}

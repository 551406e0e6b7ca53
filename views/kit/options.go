package kit

import (
	"context"
	"slices"

	"assay/eval/text"
)

// RecordOptions offers no record, if that choice has a label, and then those that have these names.
// A chosen one that has been deleted stays in the list, so that sending the form never changes it unseen.
func RecordOptions(ctx context.Context, none string, names []string, chosen string) (options []Option) {
	if none != "" {
		options = append(options, Option{Label: none})
	}
	for _, name := range names {
		options = append(options, Option{Value: name})
	}
	if chosen != "" && !slices.Contains(names, chosen) {
		options = append(options, Option{Value: chosen, Label: text.T(ctx, "%s (deleted)", chosen)})
	}
	return options
}

// LanguageOptions lists the languages under their own names, with the values in which they are stored.
func LanguageOptions() (options []Option) {
	for _, language := range text.Languages() {
		options = append(options, Option{Value: language.Stored(), Label: language.Name})
	}
	return options
}

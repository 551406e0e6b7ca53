package kit

import "assay/eval/text"

// LanguageOptions lists the languages under their own names, with the values in which they are stored.
func LanguageOptions() (options []Option) {
	for _, language := range text.Languages() {
		options = append(options, Option{Value: language.Stored(), Label: language.Name})
	}
	return options
}

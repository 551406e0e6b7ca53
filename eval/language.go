package eval

import "assay/eval/text"

// FindLanguage is text.FindLanguage for a field named "language", whose problem an unknown tag is.
func FindLanguage(tag string) (*text.Language, error) {
	language, err := text.FindLanguage(tag)
	if err != nil {
		return language, Invalid("language", "%v", err)
	}
	return language, nil
}

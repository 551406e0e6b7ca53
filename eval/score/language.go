package score

import (
	"bytes"
	"encoding/json"
	"fmt"

	"assay/eval/text"
)

// languageNote ends every request to a judge of a task in another language than English. The prompts themselves stay
// English. A reply that holds only numbers and choices needs no note.
func languageNote(tag string, schema json.RawMessage) string {
	language := text.LanguageOrEnglish(tag)
	if language == text.English || !bytes.Contains(schema, []byte(stringSchema)) {
		return ""
	}
	return "\n\n" + fmt.Sprintf(promptText("language"), language.EnglishName, language.Name)
}

package report

import (
	"assay/eval/text"
)

// A Summary is shared by readers of any language, so it holds messages. Its JSON has them in English.

func public(message text.Message) text.Public { return text.Public{Message: message} }

func allPublic(messages []text.Message) (list []text.Public) {
	for _, message := range messages {
		list = append(list, public(message))
	}
	return list
}

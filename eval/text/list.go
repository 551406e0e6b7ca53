package text

// Sentences runs whole sentences together. It leaves out those that say nothing.
func Sentences(sentences ...Message) Message {
	return joined(sentences, func(a, b Message) Message { return New("%s %s", a, b) })
}

// Lines puts each message on a line of its own. It leaves out those that say nothing.
func Lines(lines ...Message) Message {
	return joined(lines, func(a, b Message) Message { return New("%s\n%s", a, b) })
}

// Item is a thing in a list: a Message, or a user's own word such as a column's name.
type Item interface{ ~string | Message }

// Commas lists items as "a, b, c".
func Commas[I Item](items []I) Message {
	messages := make([]Message, len(items))
	for i, item := range items {
		messages[i] = messageOf(item)
	}
	return joined(messages, func(a, b Message) Message { return New("%s, %s", a, b) })
}

// Clauses joins statements with commas. Some languages have another comma for these than for the items of a list.
func Clauses(clauses ...Message) Message {
	return joined(clauses, func(a, b Message) Message { return New("%s, %s@@clauses", a, b) })
}

// And lists items as "a, b and c".
func And[I Item](items []I) Message {
	if len(items) < 2 {
		return Commas(items)
	}
	return New("%s and %s", Commas(items[:len(items)-1]), items[len(items)-1])
}

// Or lists items as "a, b or c".
func Or[I Item](items []I) Message {
	if len(items) < 2 {
		return Commas(items)
	}
	return New("%s or %s", Commas(items[:len(items)-1]), items[len(items)-1])
}

func messageOf(item any) Message {
	stored := storable(item)
	if words, ok := stored.(string); ok {
		return Verbatim(words)
	}
	message, _ := stored.(Message)
	return message
}

// joined pairs halves, so that a long list is not nested as deep as it is long.
func joined(parts []Message, pair func(a, b Message) Message) Message {
	switch len(parts) {
	case 0:
		return Message{}
	case 1:
		return parts[0]
	}
	first, second := joined(parts[:len(parts)/2], pair), joined(parts[len(parts)/2:], pair)
	switch {
	case first.IsZero():
		return second
	case second.IsZero():
		return first
	}
	return pair(first, second)
}

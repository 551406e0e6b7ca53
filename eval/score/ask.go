package score

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"assay/eval"
	"assay/eval/llm"
	"assay/eval/text"
)

// question is one kind of call to a judge, whose verdict is a T.
type question[T any] struct {
	client *llm.Client
	params eval.Params
	system string
	schema json.RawMessage
	// form spells out a nested reply for a judge that is not held to the schema. It may be empty.
	form string
	// key is the field that marks the verdict's object in a reply.
	key string
	// language is the tag of the language in which the judge is to explain itself, or "" for English.
	language string
}

// reader validates a verdict. Its error tells the judge what was wrong, in English, and is quoted in the row's error.
type reader[T any] func(verdict json.RawMessage) (T, error)

// judgeParams makes temperature 0 the default, whatever the model's own is, wherever the server takes it.
func judgeParams(own eval.Params) eval.Params {
	return eval.Params{"temperature": llm.Optional{Value: 0}}.With(own)
}

// ask calls the judge, and once more if the reply holds no valid verdict.
func (q question[T]) ask(ctx context.Context, user string, read reader[T]) (T, error) {
	value, _, err := q.call(ctx, user, read)
	return value, err
}

// askOnce is ask for a call that others follow: its verdict is kept in memo, and is never paid for twice.
func (q question[T]) askOnce(ctx context.Context, memo Memo, step, user string, read reader[T]) (T, error) {
	if kept, ok := memo.Get(step); ok {
		if value, err := read(kept); err == nil {
			return value, nil
		}
	}
	value, verdict, err := q.call(ctx, user, read)
	if err != nil {
		return value, err
	}
	return value, memo.Put(step, verdict)
}

func (q question[T]) call(ctx context.Context, user string, read reader[T]) (T, json.RawMessage, error) {
	var none T
	schema := &llm.Schema{Name: q.key, JSON: q.schema, Form: q.form}
	request := llm.Request{System: q.system, User: user + languageNote(q.language, q.schema), Params: q.params, Schema: schema}
	for second := false; ; second = true {
		reply, err := q.client.Chat(ctx, request)
		if err != nil {
			return none, nil, err
		}
		verdict, problem := verdictIn(reply, q.key)
		if problem == nil {
			var value T
			if value, problem = read(verdict); problem == nil {
				return value, verdict, nil
			}
		}
		if second {
			return none, nil, unusable(reply, problem)
		}
		// Some servers accept a schema and ignore it, so the form is given here too.
		request.User += strings.TrimRight(fmt.Sprintf("\n\nYour last reply could not be used: %v. "+
			"Reply with the JSON object alone, and keep it short. %s", problem, q.form), " ")
	}
}

func verdictIn(reply llm.Reply, key string) (json.RawMessage, error) {
	switch {
	case reply.Cut:
		return nil, errCutOff
	case eval.Blank(reply.Text):
		return nil, text.Errorf("it was empty")
	}
	return findVerdict(reply.Text, key)
}

// unusable words the row's error for a second bad reply.
func unusable(reply llm.Reply, problem error) error {
	sentences := []text.Message{text.New("The judge was asked twice, and its reply could not be used: %v.", problem)}
	if reply.Cut {
		sentences = append(sentences, text.New("Raise the judge's token limit (max_tokens), which counts any reasoning too."))
	}
	if !eval.Blank(reply.Text) {
		sentences = append(sentences, text.New("It replied: %s", quote(reply.Text)))
	}
	return text.Sentences(sentences...).Err()
}

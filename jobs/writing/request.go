// Package writing is what happens around the job that writes questions: its request, its cost, its set, and people's review.
package writing

import (
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/question"
	"assay/eval/text"
	"assay/jobs/tuning"
	"assay/store"
)

// DefaultCount is how many questions are written unless the user says.
const DefaultCount = 30

// The limits of a request, which every call pays for.
const (
	mostExamples    = 10
	longestText     = 500
	longestLanguage = 50
)

// Desk makes the changes to writings that must not overlap. A process has one.
type Desk struct{ mu sync.Mutex }

// Prepare checks a request on a knowledge base, and returns the writing that it would start.
// The command passes a base without an ID for a folder, and may bring a model of its own.
func Prepare(ctx context.Context, w store.Workspace, base eval.KnowledgeBase, r eval.WritingRequest, own *eval.Model) (eval.Writing, error) {
	models, err := w.Models(ctx)
	if err != nil {
		return eval.Writing{}, err
	}
	if own != nil {
		models = []eval.Model{*own}
	}
	var problems eval.Problems
	if base.Passages == 0 {
		problems.Add("", "The knowledge base “%s” has no documents. Add some first.", base.Name)
	}
	writing := eval.Writing{BaseID: base.ID, WritingRequest: tidied(ctx, r, base)}
	if i := slices.IndexFunc(models, func(m eval.Model) bool { return m.Name == r.Model || r.Model == "" && len(models) == 1 }); i >= 0 {
		writing.Writer, writing.Model = models[i], models[i].Name
	} else {
		problems.Nest("", noSuchModel(r.Model, models))
	}
	problems.Nest("", check(writing))
	return writing, problems.Err()
}

// noSuchModel lists the choices, which the command and the API do not otherwise show.
func noSuchModel(name string, models []eval.Model) error {
	var names []string
	for _, model := range models {
		names = append(names, model.Name)
	}
	switch {
	case len(models) == 0:
		return eval.Invalid("model", "No model has been saved. An admin can add one under Models. "+
			"Without a server, the command can also take one from a task file, with --models.")
	case name == "":
		return eval.Invalid("model", "Choose a model: %s.", text.Or(names))
	}
	return eval.Invalid("model", "There is no model named “%s”. Choose %s.", name, text.Or(names))
}

func tidied(ctx context.Context, r eval.WritingRequest, base eval.KnowledgeBase) eval.WritingRequest {
	r.Name = cmp.Or(strings.TrimSpace(r.Name), text.T(ctx, "Questions on %s", eval.Shorten(base.Name, eval.MaxNameLength/2)))
	r.Language, r.Asker = strings.TrimSpace(r.Language), strings.TrimSpace(r.Asker)
	given := r.Examples
	r.Examples = nil
	for _, example := range given {
		if !eval.Blank(example) {
			r.Examples = append(r.Examples, strings.TrimSpace(example))
		}
	}
	return r
}

func check(w eval.Writing) error {
	var problems eval.Problems
	problems.Nest("", eval.CheckName(w.Name))
	if w.Count < 1 || w.Count > eval.MaxWrittenQuestions {
		problems.Add("count", "Ask for between 1 and %d questions.", eval.MaxWrittenQuestions)
	}
	if utf8.RuneCountInString(w.Language) > longestLanguage {
		problems.Add("language", "Name the language in at most %d characters.", longestLanguage)
	}
	tooLong := func(s string) bool { return utf8.RuneCountInString(s) > longestText }
	if tooLong(w.Asker) {
		problems.Add("asker", "Say who is asking in at most %d characters.", longestText)
	}
	if len(w.Examples) > mostExamples || slices.ContainsFunc(w.Examples, tooLong) {
		problems.Add("examples", "Give at most %d examples, of at most %d characters each.", mostExamples, longestText)
	}
	if w.Cap.Tokens < 0 {
		problems.Add("cap.tokens", "A cap cannot be negative.")
	}
	if !(w.Cap.Cost >= 0) || math.IsInf(w.Cap.Cost, 0) {
		problems.Add("cap.cost", "A cap must be a number above 0.")
	} else if w.Cap.Cost > 0 && w.Writer.Name != "" && !w.Writer.Priced() {
		problems.Add("cap.cost", "The model “%s” has no prices, so a cost cap could not stop it. Cap the tokens instead.", w.Model)
	}
	return problems.Err()
}

// Start queues a writing that Prepare returned. If the same was asked before and has not run to its end, that one
// goes on instead, so nothing is paid for twice.
func (d *Desk) Start(ctx context.Context, w store.Workspace, writing eval.Writing) (id int64, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	earlier, err := w.Writings(ctx, writing.BaseID)
	if err != nil {
		return 0, err
	}
	for _, other := range earlier {
		other.Cap = writing.Cap
		if other.Unfinished() && other.Version == writing.Version && reflect.DeepEqual(other.WritingRequest, writing.WritingRequest) {
			writing.ID = other.ID
			break
		}
	}
	return w.StartWriting(ctx, writing)
}

// Resume queues a stopped writing again, under a new cap and with its model's present settings.
func Resume(ctx context.Context, w store.Workspace, writing eval.Writing, limit eval.Cap) error {
	if !writing.Unfinished() {
		return eval.Conflict(text.New("This writing has run to its end. Start another for more questions."))
	}
	models, err := w.Models(ctx)
	if err != nil {
		return err
	}
	for _, model := range models {
		if model.ID == writing.Writer.ID {
			writing.Writer, writing.Model = model, model.Name
			break
		} else if model.Name == writing.Model && writing.Writer.ID != 0 {
			writing.Writer = model // it was deleted, and added again
		}
	}
	writing.Cap = limit
	if err := check(writing); err != nil {
		return err
	}
	_, err = w.StartWriting(ctx, writing)
	return err
}

// Cost is what a writing would spend if every question passed the checks.
type Cost struct {
	tuning.Cost
	// Embeds says that the knowledge base's embedding model is called too, which the figures leave out.
	Embeds bool `json:"embeds"`
}

// Estimate works out a prepared writing's cost from the usual size of the base's passages. It calls nothing.
func Estimate(writing eval.Writing, base eval.KnowledgeBase) Cost {
	const taskTokens, replyTokens = 50, 80
	calls, passages := writing.Count, writing.Count
	for _, kind := range question.Missing(writing.Count, nil) {
		switch kind {
		case eval.QuestionTwoPassages:
			passages++
		case eval.QuestionUnanswerable:
			calls, passages = calls+1, passages+min(question.SearchDepth, base.Passages)
		}
	}
	bytes := len(question.System(writing.WritingRequest)) + passages*int(base.Size)/base.Passages/calls
	return Cost{tuning.NewCost(writing.Writer, calls, bytes/eval.BytesPerToken+taskTokens, replyTokens), base.EmbeddingModel != ""}
}

// Words gives the cost in a few sentences.
func (c Cost) Words() text.Message {
	words := text.Sentences(c.Cost.Words(), text.New("Questions that fail a check are written again, which can about double this."))
	if c.Embeds {
		return text.Sentences(words, text.New("Passages that have no embedding yet get one, at extra cost."))
	}
	return words
}

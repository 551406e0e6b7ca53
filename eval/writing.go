package eval

import (
	"time"

	"assay/eval/text"
)

// MaxWrittenQuestions is how many questions one writing may be asked for.
const MaxWrittenQuestions = 500

// WritingRequest asks a model to write test questions from documents.
type WritingRequest struct {
	// Name is that of the set.
	Name  string `json:"name"`
	Model string `json:"model"`
	Count int    `json:"count"`
	// Language is written as people name it. Left empty, each question has the language of its passage.
	Language string `json:"language,omitempty"`
	// Asker says who is asking, and Examples are real questions whose style to follow.
	Asker    string   `json:"asker,omitempty"`
	Examples []string `json:"examples,omitempty"`
	Cap      Cap      `json:"cap,omitzero"`
}

// Writing is the job that writes the questions of one request, and puts them in a set.
type Writing struct {
	ID          int64 `json:"id"`
	WorkspaceID int64 `json:"-"`
	// BaseID is 0 where the command read a folder. Version is then the pinned version that holds its documents.
	BaseID  int64 `json:"knowledge_base_id"`
	Version int64 `json:"-"`
	WritingRequest
	// Writer is the model as it was at the start.
	Writer Model `json:"-"`
	// Status is Running, Suspended, Failed or Succeeded. Cause says why it stopped by itself.
	Status Status      `json:"status"`
	Cause  text.Public `json:"cause,omitzero"`
	// Stopping says that a person has stopped it, and calls are still in flight.
	Stopping bool  `json:"stopping,omitempty"`
	Usage    Usage `json:"usage"`
	// Written counts the questions that passed the checks, and Rejected those that did not.
	Written  int `json:"written"`
	Rejected int `json:"rejected"`
	// SetID is 0 until the questions are in a set.
	SetID     int64     `json:"set_id"`
	CreatedAt time.Time `json:"created_at"`
}

// MostTries is how many questions may be written, in all, for count of them to pass the checks.
func MostTries(count int) int { return 2*count + 2 }

// Unfinished reports whether the writing has questions left to try.
func (w Writing) Unfinished() bool {
	return w.Status != Succeeded && w.Written+w.Rejected < MostTries(w.Count)
}

// QuestionKind is what a written question tests.
type QuestionKind string

// The kinds of question.
const (
	QuestionFact         QuestionKind = "fact"
	QuestionTwoPassages  QuestionKind = "two_passages"
	QuestionHurried      QuestionKind = "hurried"
	QuestionUnanswerable QuestionKind = "unanswerable"
)

// QuestionState is how far a written question has come.
type QuestionState string

// The states of a question. The first two are the checks' doing, and the last three a person's.
const (
	// QuestionUnchecked is an unanswerable question that has yet to be checked against a search.
	QuestionUnchecked QuestionState = "unchecked"
	QuestionRejected  QuestionState = "rejected"
	QuestionNew       QuestionState = "new"
	QuestionKept      QuestionState = "kept"
	QuestionEdited    QuestionState = "edited"
	QuestionDropped   QuestionState = "dropped"
)

// WrittenQuestion is one try at a question.
type WrittenQuestion struct {
	// Number counts a writing's tries from 1.
	Number    int           `json:"number"`
	Kind      QuestionKind  `json:"kind"`
	State     QuestionState `json:"state"`
	Query     string        `json:"query"`
	Reference string        `json:"reference"`
	// Passages are those that it was written from.
	Passages []QuotedPassage `json:"passages"`
	// Keywords are what to search for, in the documents' language, to check that it is unanswerable.
	Keywords  string      `json:"keywords,omitempty"`
	Rejection text.Public `json:"rejection,omitzero"`
	// InSet says that it has been added to the set.
	InSet bool `json:"in_set"`
}

// Passed reports whether the question passed the checks, whatever a person has made of it since.
func (q WrittenQuestion) Passed() bool {
	return q.State != QuestionUnchecked && q.State != QuestionRejected
}

// Wanted reports whether the question belongs in the set.
func (q WrittenQuestion) Wanted() bool { return q.Passed() && q.State != QuestionDropped }

// QuotedPassage is a passage, with the part of its text that supports a reference.
type QuotedPassage struct {
	Source
	Text  string `json:"text"`
	Quote string `json:"quote,omitempty"`
}

// WriterColumn names the model that wrote a row. The mark is a column so that it stays with the rows in a file.
const WriterColumn = "written_by_model"

// ModelWritten reports whether columns are those of a set that a model wrote.
func ModelWritten(columns []string) bool { return NewHeader(columns, Roles{}).Index(WriterColumn) >= 0 }

// ModelWrittenNote is shown on a set that a model wrote, and on each report on it.
var ModelWrittenNote = text.New("This set is model-written. Its questions may be easier than those of real users, " +
	"and a reference may be wrong.")

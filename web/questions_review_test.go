package web_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/llm/llmtest"
	"assay/jobs/setedit"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// writtenSet is a finished writing of four questions, in rows 2 to 5 of its set. The third is unanswerable.
type writtenSet struct {
	*webtest.Client
	t     *testing.T
	site  *webtest.Site
	setID int64
}

func newWrittenSet(t *testing.T) writtenSet {
	site := webtest.New(t)
	analyst, base := site.As(store.Analyst), addLockers(t, site, llmtest.WriteQuestion)
	analyst.Get(fmt.Sprintf("/w/1/knowledge/%d/questions", base)).Submit("#writing-form", url.Values{"count": {"4"}})
	return writtenSet{analyst, t, site, storetest.AwaitWriting(t, site.DB, 1).SetID}
}

func (s writtenSet) open(number int) *webtest.Reply {
	return s.Get(fmt.Sprint("/w/1/questions/1?question=", number))
}

func (s writtenSet) decide(number int, state string) {
	s.t.Helper()
	s.open(number).Submit("#question-read", url.Values{"state": {state}}).WantStatus(http.StatusOK)
}

func (s writtenSet) editInSet(edit setedit.Edit) {
	must(setedit.Apply(s.t.Context(), s.site.Workspace, s.setID, edit))
}

// wantRow checks the row with a query, given columns and their cells in turn.
func (s writtenSet) wantRow(query string, cells ...string) {
	s.t.Helper()
	rows := must(s.site.Workspace.SetRows(s.t.Context(), must(s.site.Workspace.Set(s.t.Context(), s.setID)), 0, 10))
	i := slices.IndexFunc(rows, func(row eval.Row) bool { return row.Query() == query })
	if i < 0 {
		s.t.Fatalf("the set has no row %q", query)
	}
	for pair := range slices.Chunk(cells, 2) {
		if got := rows[i].Cell(pair[0]); got != pair[1] {
			s.t.Errorf("the %s of %q is %q, want %q", pair[0], query, got, pair[1])
		}
	}
}

func TestAnEditSaysWhetherTheDocumentsAnswerAQuestion(t *testing.T) {
	t.Parallel()
	s := newWrittenSet(t)
	s.open(3).Submit("#question-edit", url.Values{"query": {"Who?"}})
	s.wantRow("Who?", "answerable", "false", "kind", "unanswerable")
	s.open(3).Submit("#question-edit", url.Values{"reference": {"Ada."}, "answerable": {"true"}})
	s.wantRow("Who?", "reference", "Ada.", "answerable", "true", "kind", "fact")

	api, edit := s.API(), map[string]any{"state": "edited", "query": "Why?", "reference": "Unknown.", "answerable": false}
	api.JSON(http.MethodPost, "/api/v1/writings/1/questions/1", edit).WantStatus(http.StatusOK)
	s.wantRow("Why?", "answerable", "false", "kind", "unanswerable", "source", "", "quote", "")
	edit["seen"] = map[string]any{"query": "Stale?", "reference": "Unknown.", "answerable": false}
	edit["query"] = "How?"
	api.JSON(http.MethodPost, "/api/v1/writings/1/questions/1", edit).WantStatus(http.StatusConflict)
}

func TestTwoReviewersDoNotOverwriteEachOther(t *testing.T) {
	t.Parallel()
	s := newWrittenSet(t)
	early := s.open(3)
	s.open(3).Submit("#question-edit", url.Values{"reference": {"Ada."}, "answerable": {"true"}})
	early.Submit("#question-edit", url.Values{"query": {"Who?"}}).WantStatus(http.StatusOK)
	s.wantRow("Who?", "reference", "Ada.", "answerable", "true")

	refused := early.Submit("#question-edit", url.Values{"reference": {"Grace."}}).WantStatus(http.StatusConflict)
	refused.WantText("#question-clash", "Ada.").WantText("#question-edit [name=reference]", "Grace.")
	s.wantRow("Who?", "reference", "Ada.")
	refused.Submit("#question-edit", nil).WantStatus(http.StatusOK)
	s.wantRow("Who?", "reference", "Grace.", "answerable", "true")
}

func TestReviewFollowsChangesMadeInTheSet(t *testing.T) {
	t.Parallel()
	s := newWrittenSet(t)
	s.editInSet(setedit.Edit{AddColumns: []string{"note"}, Change: []setedit.RowChange{
		{Row: 2, Cells: setedit.Cells{"question": "Who?", "reference": "Ada.", "source": "south.md", "note": "Checked."}},
		{Row: 3, Cells: setedit.Cells{"question": "Why?", "reference": "Rain."}},
	}})
	s.open(1).WantText("#question-read", "Who?", "Ada.")
	s.decide(1, "dropped")
	s.editInSet(setedit.Edit{RenameColumns: map[string]string{"note": "remark"}})
	s.decide(1, "kept")
	s.wantRow("Who?", "reference", "Ada.", "source", "south.md", "remark", "Checked.")

	s.editInSet(setedit.Edit{Delete: []int{3, 4}})
	s.open(2).WantText("#question-review", "Dropped").WantText("#writing-evaluate", "Evaluate 2 questions")
	s.decide(3, "dropped")
	s.decide(2, "kept")
	s.wantRow("Why?", "reference", "Rain.")
	s.editInSet(setedit.Edit{Add: []setedit.Cells{{"question": "Mine?"}}})
	s.open(2).WantText("#writing-evaluate", "Evaluate 4 questions")
}

func TestReviewFormsWorkBeforeTheScriptsHaveLoaded(t *testing.T) {
	t.Parallel()
	page := newWrittenSet(t).open(2)
	if page.Find("#question-review form[method=post][action]").Length() != 2 {
		t.Error("a form has no method or action")
	}
	page.Submit("#question-read", url.Values{"state": {"dropped"}}).WantText("main", "Question 3 of 4", "Evaluate 3 questions")
	page.Submit("#question-edit", url.Values{"query": {" "}}).WantText("main", "Write the question, or drop it.")
}

func TestReviewFollowsRowsThatAFileHasRenumbered(t *testing.T) {
	t.Parallel()
	s := newWrittenSet(t)
	rows := must(s.site.Workspace.SetRows(t.Context(), must(s.site.Workspace.Set(t.Context(), s.setID)), 0, 10))
	var file bytes.Buffer
	webtest.Check(t, csv.NewWriter(&file).WriteAll([][]string{rows[0].Header.Columns, rows[1].Cells, rows[2].Cells, rows[3].Cells}))
	s.API().Upload(fmt.Sprintf("/api/v1/sets/%d/file?mode=replace", s.setID), nil, "file", "fewer.csv", file.Bytes()).WantStatus(http.StatusOK)

	s.open(1).WantText("#question-review", "Dropped", rows[0].Query())
	s.decide(3, "dropped")
	s.decide(1, "kept")
	for _, kept := range []int{0, 1, 3} {
		s.wantRow(rows[kept].Query())
	}
}

func TestReviewFollowsARowThatWasRewordedDeletedAndRestored(t *testing.T) {
	t.Parallel()
	s := newWrittenSet(t)
	s.editInSet(setedit.Edit{Change: []setedit.RowChange{{Row: 2, Cells: setedit.Cells{"question": "Who?"}}}})
	s.editInSet(setedit.Edit{Delete: []int{2}})
	s.API().JSON(http.MethodPost, fmt.Sprintf("/api/v1/sets/%d/restore", s.setID), map[string]int{"restore": 1}).WantStatus(http.StatusOK)
	if page := s.open(1).WantText("#question-read", "Who?"); strings.Contains(page.Text("#question-review"), "Dropped") {
		t.Errorf("the review reads %s", page.Text("#question-review"))
	}
}

func TestACapOfZeroIsNotTakenForNoCap(t *testing.T) {
	t.Parallel()
	site, zero := webtest.New(t), url.Values{"cap.tokens": {"0"}}
	task, _ := lampsTask(t, site)
	analyst, base := site.As(store.Analyst), addLockers(t, site, llmtest.WriteQuestion)
	analyst.Get(fmt.Sprintf("/w/1/knowledge/%d/questions", base)).Submit("#writing-form", zero).WantText("main", "must be above 0")
	analyst.Get(reportPath(task)+"/themes").Submit("#themes-form", zero).WantText("main", "must be above 0")
}

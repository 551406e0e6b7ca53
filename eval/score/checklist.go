package score

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"assay/eval"
	"assay/eval/text"
)

// maxItems keeps a checklist within what one reply can answer.
const maxItems = 50

var (
	checklistKey = Key{
		Name: "checklist", Type: Checklist, Label: text.New("Checklist"), Setting: text.New("Checklist"),
		Hint: text.New("One item to a line, or a column such as {{rubric}}. The score is the share of items met. It needs no prompt."),
	}
	checklistFormat = promptText("checklist_format")
	checklistSchema = objectSchema(field{"items", listSchema(
		objectSchema(field{"n", integerSchema}, field{"reason", stringSchema}, field{"met", booleanSchema}))})
)

// checklistEntry is one line of a checklist as its author wrote it.
type checklistEntry struct {
	*eval.Template
	// column says that the entry is a variable alone, whose cell holds any number of items.
	column bool
}

func parseChecklist(written eval.Checklist, scope eval.Scope) (entries []checklistEntry, err error) {
	items, err := checklistItems(string(written))
	if err != nil {
		return nil, eval.Invalid("", "%s", text.Of(err))
	}
	if len(items) == 0 || len(items) > maxItems {
		return nil, eval.Invalid("", "A checklist takes from 1 to %d items; this one has %d.", maxItems, len(items))
	}
	scope.Output, scope.Passages = false, false // what is judged cannot also say what to look for
	for _, item := range items {
		template, err := eval.ParseTemplate(item, scope)
		if err != nil {
			return nil, err
		}
		entries = append(entries, checklistEntry{template, !template.Constant() && eval.Blank(variable.ReplaceAllString(item, "")) &&
			strings.Count(item, "{{") == 1})
	}
	if first := strings.TrimSpace(items[0]); len(items) == 1 && scope.Header.Index(first) >= 0 {
		return nil, eval.Invalid("", "“%s” is a column. To take the items from it, write {{%[1]s}}.", first)
	}
	return entries, nil
}

// judgeSheet lists the items of checklists. Other judges check no statements.
func judgeSheet(spec eval.Scorer) Sheet {
	if spec.Checklist == "" {
		return Sheet{}
	}
	return Sheet{Name: "Checklists", Checks: []string{"met"}}
}

func checklistMetric(spec eval.Scorer) eval.Metric {
	return eval.Metric{Name: spec.Name, Scorer: spec.Name, Max: 1, Pass: spec.Pass}
}

// checkChecklist returns the metric of a judge that has a checklist.
func checkChecklist(spec eval.Scorer, scope eval.Scope) ([]eval.Metric, error) {
	var problems eval.Problems
	_, err := parseChecklist(spec.Checklist, scope)
	problems.Nest("checklist", err)
	problems.Nest("", checkPass(checklistMetric(spec)))
	return []eval.Metric{checklistMetric(spec)}, problems.Err()
}

// checklistJudge asks a model about every item in one call. Its score is the share that are met.
type checklistJudge struct {
	metric   eval.Metric
	prompt   *prompt
	entries  []checklistEntry
	question question[eval.Verdict]
}

func newChecklistJudge(spec eval.Scorer, scope eval.Scope, p *prompt, q question[eval.Verdict]) (Scorer, error) {
	// The checklist follows the prompt in a fence, which no value may forge even if the prompt has none.
	whole, err := parsePrompt(spec.Prompt+checklistFormat, scope)
	if err != nil {
		return nil, err
	}
	p.fences = whole.fences
	q.key, q.schema = "items", checklistSchema
	q.form = `The form is {"items": [{"n": 1, "reason": "…", "met": true}]}.`
	entries, err := parseChecklist(spec.Checklist, scope)
	return &checklistJudge{checklistMetric(spec), p, entries, q}, err
}

func (j *checklistJudge) Metrics() []eval.Metric { return []eval.Metric{j.metric} }

func (j *checklistJudge) Score(ctx context.Context, c eval.Case, _ Memo) (eval.Verdict, error) {
	items, err := itemsIn(j.entries, c)
	if err != nil {
		return eval.Verdict{}, err
	}
	// With no items there is no share, and either 0 or 1 would move the mean.
	if len(items) == 0 {
		return eval.Verdict{Skipped: []string{j.metric.Name}}, nil
	}
	user, err := j.prompt.render(c)
	if err != nil {
		return eval.Verdict{}, err
	}
	user += "\n\n" + fmt.Sprintf(checklistFormat, j.prompt.defuse(numberItems(items)), ragPart{1, len(items)})
	return j.question.ask(ctx, user, func(verdict json.RawMessage) (eval.Verdict, error) { return j.read(verdict, items) })
}

// PreviewJudge is Preview for a judge that may have a checklist. The row's items follow the prompt.
func PreviewJudge(prompt string, checklist eval.Checklist, scope eval.Scope, c eval.Case) string {
	entries, err := parseChecklist(checklist, scope)
	if err != nil {
		return Preview(prompt, scope, c)
	}
	items, _ := itemsIn(entries, c) // a trial shows the problem
	return Preview(cmp.Or(strings.TrimSpace(prompt), promptText("checklist")), scope, c) + "\n\n" + numberItems(items)
}

// RowChecklist returns the items that a task's scorer looks for in a row's outputs. It is nil for a scorer without
// a checklist, and for a row whose checklist cannot be read.
func RowChecklist(f *eval.Frozen, scorer string, row eval.Row) (items []string) {
	for _, spec := range f.Scorers {
		if spec.Name == scorer && spec.Checklist != "" {
			entries, _ := parseChecklist(spec.Checklist, eval.Scope{Header: row.Header}) // the spec has been checked
			items, _ = itemsIn(entries, eval.Case{Row: row})
		}
	}
	return items
}

func numberItems(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = fmt.Sprintf("[%d] %s", i+1, strings.Join(strings.Fields(item), " "))
	}
	return strings.Join(lines, "\n")
}

// itemsIn returns a row's checklist.
func itemsIn(entries []checklistEntry, c eval.Case) (items []string, err error) {
	for _, entry := range entries {
		gap := false
		filled := entry.Render(c, func(value string) string {
			gap = gap || eval.Blank(value)
			return value
		})
		more := []string{filled}
		if entry.column {
			more, err = checklistItems(filled)
		} else if gap {
			err = text.Errorf("A cell that the checklist’s item %s needs is blank in this row. Fill it in.", quote(filled))
		}
		if err != nil {
			return nil, err
		}
		items = append(items, more...)
	}
	if len(items) > maxItems {
		return nil, text.Errorf("This row’s checklist has %d items, and one judge takes at most %d. Split it between two.", len(items), maxItems)
	}
	return items, nil
}

type itemReply struct{ N, Reason, Met scalar }

func (r itemReply) number() scalar { return r.N }

func (j *checklistJudge) read(verdict json.RawMessage, items []string) (eval.Verdict, error) {
	var reply struct{ Items []itemReply }
	if err := decodeVerdict(verdict, &reply); err != nil {
		return eval.Verdict{}, err
	}
	answers, err := oneEach("items", reply.Items, ragPart{1, len(items)})
	if err != nil {
		return eval.Verdict{}, err
	}
	list := eval.StatementList{Title: text.New("Checklist of %s", eval.MetricLabel(j.metric.Name)), From: j.metric.Name}
	var missed []string
	for i, answer := range answers {
		met, err := answer.Met.truth("met")
		if err != nil {
			return eval.Verdict{}, err
		}
		if !met {
			missed = append(missed, quote(items[i]))
		}
		list.Statements = append(list.Statements, eval.Statement{
			Text: items[i], Reason: string(answer.Reason), Checks: []eval.Check{eval.NewCheck(met, text.New("Met"), text.New("Not met"))},
		})
	}
	met := len(items) - len(missed)
	reason := text.New("Items met: %d of %d.", met, len(items))
	if missed != nil {
		reason = text.Sentences(reason, text.New("Not met: %s.", text.Commas(missed)))
	}
	given := single(j.metric, float64(met)/float64(len(items)), reason)
	given.Detail = &eval.Detail{Lists: []eval.StatementList{list}}
	given.Unmet = given.Detail.UnmetItems()
	return given, nil
}

package store_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/report"
	"assay/store"
)

// people is a bench with two accounts.
type people struct {
	bench
	ann, bob int64
}

func newPeople(t *testing.T) people {
	b := newBench(t)
	ann := must(b.db.CreateFirstUser(t.Context(), "ann", store.PasswordHash("hash"))).ID
	return people{b, ann, addPerson(t, b.w, "bob", store.Annotator).ID}
}

// run finishes a task with the metric m, from 0 to 5. A row reads "query reference output…", with an output for each
// variant. An output reads "text" or "text/passage", and the judge scores it 3.
func (p people) run(rows ...string) *store.Results { return p.runAs(eval.Frozen{}, rows...) }

// runAs is run, in which the outputs of each further repeat follow those of the one before.
func (p people) runAs(f eval.Frozen, rows ...string) *store.Results {
	if f.Metrics == nil {
		f.Metrics = []eval.Metric{{Name: "m", Scorer: "m", Max: 5, Step: 1}}
	}
	f.Variants = make([]eval.Variant, (len(strings.Fields(rows[0]))-2)/f.RepeatCount())
	var cells [][]string
	var changes []store.Change
	for position, row := range rows {
		words := strings.Fields(row)
		cells = append(cells, words[:2])
		for i, word := range words[2:] {
			text, passage, _ := strings.Cut(word, "/")
			change := answered(position, i/len(f.Variants), eval.Output{Text: text, Passages: []string{passage}})
			change.Variant = i % len(f.Variants)
			change.Result.Verdicts = map[string]eval.Verdict{"m": {Scores: []eval.Score{{Metric: "m", Value: 3}}}}
			changes = append(changes, change)
		}
	}
	results := p.start(p.set(cells...), f)
	succeed(p.T, results.Save(changes...))
	must(p.w.BeginRun(p.Context(), results.Task().ID))
	succeed(p.T, p.w.EndRun(p.Context(), results.Task().ID, store.Ending{Status: eval.Succeeded}))
	return must(p.w.TaskResults(p.Context(), results.Task().ID))
}

// say sets fields, given as names and values in turn, of a person's annotation.
func (p people) say(r *store.Results, user int64, position, variant int, fields ...string) {
	a := eval.Annotation{UserID: user, Position: position, Variant: variant}
	for field := range slices.Chunk(fields, 2) {
		a = must(a.With(field[0], field[1]))
	}
	must(r.Annotate(p.Context(), a))
}

// said lists annotations as "position.variant.repeat person values".
func said(r *store.Results, list []eval.Annotation) string {
	var lines []string
	for _, a := range list {
		line := fmt.Sprintf("%d.%d.%d %s", a.Position, a.Variant, a.Repeat, a.User)
		for _, field := range r.Task().Frozen.Fields() {
			line = strings.TrimSpace(line + " " + a.Field(field))
		}
		if a.From.Duplicate {
			line += " (duplicate)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

func (p people) counts(what string, r *store.Results, want string) {
	p.Helper()
	p.want(what, said(r, must(r.Annotations(p.Context()))), want)
}

func TestAnnotationFollowsItsInputAndOutput(t *testing.T) {
	p, ctx := newPeople(t), t.Context()
	earlier, first := p.run("x r x", "q r o/p"), p.run("q r o/p")
	p.counts("before anyone annotates", earlier, "")
	p.say(first, p.ann, 0, 0, "rating", "bad")
	p.counts("an earlier task", earlier, "1.0.0 ann bad")
	p.say(first, p.ann, 0, 0, "rating", "good", "score.m", "4", "tags", "tone")

	p.counts("its own task", first, "0.0.0 ann good 4 tone")
	p.counts("after a change", earlier, "1.0.0 ann good 4 tone")
	p.want("where it is from", must(earlier.AnnotationsAt(ctx, []int{1, 0}))[0].From,
		eval.Provenance{TaskID: first.Task().ID, Task: first.Task().Name})
	p.want("reviewed rows", must(earlier.ReviewedRows(ctx)), 1)
	p.want("tags", must(earlier.Tags(ctx, 5)), []string{"tone"})
	p.want("history", len(must(earlier.History(ctx, 1))), 1)
	p.counts("another variant", p.run("q r x o/p"), "0.1.0 ann good 4 tone")
	p.counts("another repeat", p.runAs(eval.Frozen{Repeats: 2}, "q r x o/p"), "0.0.1 ann good 4 tone")
	p.counts("another reference", p.run("q R o/p"), "0.0.0 ann good tone")
	p.counts("another passage", p.run("q r o/P"), "0.0.0 ann good tone")
	p.counts("another scale", p.runAs(eval.Frozen{Metrics: []eval.Metric{{Name: "m", Max: 10, Step: 1}}}, "q r o/p"), "0.0.0 ann good tone")
	p.counts("another output", p.run("q r O/p"), "")
	p.counts("another input", p.run("Q r o/p"), "")

	running := p.start(p.set([]string{"q", "r"}), eval.Frozen{})
	p.counts("before the output", running, "")
	succeed(t, running.Save(answered(0, 0, eval.Output{Text: "o"})))
	p.counts("after the output", running, "0.0.0 ann good tone")

	elsewhere := p
	elsewhere.w = must(p.db.CreateWorkspace(ctx, "Second", p.ann))
	p.counts("another workspace", elsewhere.run("q r o/p"), "")
	p.say(first, p.ann, 0, 0)
	p.counts("once it is taken back", earlier, "")
}

func TestBestVariantFollowsOnlyTheSameOutputs(t *testing.T) {
	p := newPeople(t)
	p.say(p.run("q r a b"), p.ann, 0, eval.WholeRow, "best", "1")
	p.counts("the same outputs", p.run("q r a b"), "0.-1.0 ann 1")
	p.counts("in another order", p.run("q r b a"), "")
	p.counts("with one more", p.run("q r a b c"), "")
}

func TestOwnVerdictWinsOverTheSamePersonsElsewhere(t *testing.T) {
	p := newPeople(t)
	first, second, third := p.run("q r o"), p.run("q r o"), p.run("q r o")
	p.say(second, p.ann, 0, 0, "rating", "bad")
	p.say(first, p.ann, 0, 0, "rating", "good", "score.m", "4")
	p.say(first, p.bob, 0, 0, "rating", "good")
	p.counts("though it is older", second, "0.0.0 ann bad; 0.0.0 ann 4; 0.0.0 bob good")
	p.counts("a third task takes the latest", third, "0.0.0 ann good 4; 0.0.0 bob good")
	p.want("reviewed rows", must(second.ReviewedRows(t.Context())), 1)
	p.say(second, p.ann, 0, 0)
	p.counts("once it is taken back", second, "0.0.0 ann good 4; 0.0.0 bob good")
}

func TestVerdictCountsOnceAmongIdenticalOutputs(t *testing.T) {
	p := newPeople(t)
	first := p.run("q r x o")
	p.say(first, p.ann, 0, 1, "score.m", "4")
	p.counts("variants", p.run("q r o o"), "0.1.0 ann 4")
	p.counts("repeats", p.runAs(eval.Frozen{Repeats: 3}, "q r o o o"), "0.0.0 ann 4")
	rows := p.run("q R o", "q r o", "q r o")
	p.counts("rows, of which the first has another reference", rows, "1.0.0 ann 4")
	p.want("what a page shows", said(rows, must(rows.AnnotationsShownAt(t.Context(), []int{0, 1, 2}))),
		"1.0.0 ann 4; 2.0.0 ann 4 (duplicate)")
	p.say(rows, p.ann, 2, 0, "score.m", "1")
	p.counts("with the person's own on one of them", rows, "2.0.0 ann 1")

	twins := p.run("z r o o")
	p.say(twins, p.bob, 0, 0, "rating", "good")
	p.say(twins, p.bob, 0, 1, "rating", "bad")
	p.counts("two verdicts in a re-score", p.run("z r o o"), "0.0.0 bob good; 0.1.0 bob bad")
	p.counts("two verdicts on one output", p.run("z r o"), "0.0.0 bob bad")
}

// A task that has been read all along must show what one shows that is first read at the end.
func TestFollowingAnnotationsStepByStepEqualsReadingThemAtOnce(t *testing.T) {
	p, random := newPeople(t), rand.New(rand.NewPCG(1, 2))
	rows := func() (rows []string) {
		for range 6 {
			rows = append(rows, fmt.Sprintf("q%d r%d o%d o%d", random.IntN(2), random.IntN(2), random.IntN(2), random.IntN(2)))
		}
		return rows
	}
	same := rows()
	watched, tasks := p.run(same...), []*store.Results{p.run(rows()...), p.run(rows()...), p.run(same...)}
	for step := range 60 {
		fields := [][]string{{}, {"rating", "good"}, {"score.m", fmt.Sprint(step % 5)}, {"score.m", "1", "note", "n"}}[random.IntN(4)]
		p.say(tasks[random.IntN(3)], []int64{p.ann, p.bob}[random.IntN(2)], random.IntN(6), random.IntN(2), fields...)
		list, ids := must(watched.Annotations(t.Context())), map[int64]bool{}
		for _, a := range list {
			ids[a.ID] = true
		}
		p.want("different annotations", len(ids), len(list))
		if step%10 == 9 {
			p.counts(fmt.Sprint("step ", step), p.run(same...), said(watched, list))
		}
	}
}

func TestAnnotationLastsUntilNoTaskHasItsOutput(t *testing.T) {
	p, ctx := newPeople(t), t.Context()
	first, second, third := p.run("a r o", "b r o", "c r o"), p.run("a r o", "b r o"), p.run("a r o", "b r changed")
	for position := range 3 {
		p.say(first, p.ann, position, 0, "note", "draft")
		p.say(first, p.ann, position, 0, "note", "final")
	}
	remove := func(r *store.Results) {
		succeed(t, p.w.DeleteTask(ctx, r.Task().ID))
		purge(t, p.db)
	}
	p.counts("at first", second, "0.0.0 ann final; 1.0.0 ann final")
	succeed(t, p.w.DeleteTask(ctx, first.Task().ID))
	p.want("its origin", must(second.Annotations(ctx))[0].From, eval.Provenance{TaskID: first.Task().ID})
	purge(t, p.db)
	p.counts("after the purge", second, "0.0.0 ann final; 1.0.0 ann final")
	p.want("stored", p.count("annotations"), 2)
	p.want("at risk", must(p.w.Losses(ctx, second.Task())).Annotations, 2)
	remove(second)
	p.counts("in the last task", third, "0.0.0 ann final")
	p.want("stored for the last task", p.count("annotations"), 1)
	remove(third)
	p.want("stored for no task", p.count("annotations"), 0)
}

// review has a person score a blind review's next rows 5, and returns the last turn.
func (p people) review(r *store.Results, queue eval.Queue, user int64, rows int) (turn store.Turn) {
	for range rows {
		turn = must(r.Turn(p.Context(), queue, user, must(r.NextTurn(p.Context(), queue, user))))
		must(r.EditBlind(p.Context(), turn, 0, eval.Edit{Field: "score.m", Value: "5"}))
	}
	return turn
}

func numberedRows(count int) (rows []string) {
	for i := range count {
		rows = append(rows, fmt.Sprintf("q%d r o", i))
	}
	return rows
}

func TestOnlyASampleOfTheSameOutputsCorrectsTheEstimate(t *testing.T) {
	p, ctx, rows := newPeople(t), t.Context(), numberedRows(30)
	first := p.run(rows...)
	queue := must(first.CreateQueue(ctx, "m", 12, 1))
	p.review(first, queue, p.bob, 12)
	peopleOf := func(r *store.Results) *report.People {
		return must(report.Summarize(ctx, r.Task(), r)).Variants[0].Metrics["m"].People
	}
	want, rescore := peopleOf(first), p.run(rows...)
	p.want("the review's own task", []any{want.Blind, want.Corrected != nil}, []any{12, true})
	p.want("a re-score", peopleOf(rescore), want)
	p.want("a re-score's own reviews", len(must(rescore.QueueStatuses(ctx, p.bob))), 0)

	changed := slices.Clone(rows)
	outside := slices.IndexFunc(rows, func(row string) bool { return !slices.Contains(queue.Positions, slices.Index(rows, row)) })
	changed[outside] = fmt.Sprintf("q%d r other", outside)
	later, longer := p.run(changed...), p.run(numberedRows(31)...)
	for _, r := range []*store.Results{later, longer} {
		got := peopleOf(r)
		p.want("a task with other outputs", []any{got.Compared, got.Blind, got.Corrected == nil}, []any{12, 0, true})
	}

	succeed(t, p.w.DeleteTask(ctx, first.Task().ID))
	purge(t, p.db)
	p.want("once the review's task is deleted", peopleOf(rescore), want)
	p.say(rescore, p.bob, queue.Positions[0], 0, "score.m", "0")
	got := peopleOf(rescore)
	p.want("after the reviewer scores a row again", []any{got.Compared, got.Corrected, got.Confusion[0][3]}, []any{12, want.Corrected, 1})
	for _, r := range []*store.Results{rescore, later, longer} {
		succeed(t, p.w.DeleteTask(ctx, r.Task().ID))
	}
	purge(t, p.db)
	p.want("what the purge leaves", p.count("samples")+p.count("annotations"), 0)
}

func TestAnotherTaskKeepsAReviewBlind(t *testing.T) {
	p, ctx := newPeople(t), t.Context()
	first, unrelated := p.run("a r o", "b r o", "c r o"), p.run("z r o")
	repeated := p.runAs(eval.Frozen{Repeats: 2}, "z r o o", "a r x o", "b r x x")
	turn := p.review(first, must(first.CreateQueue(ctx, "m", 3, 1)), p.bob, 1)
	p.want("withheld, where a later repeat has the output", must(repeated.WithheldRows(ctx, p.bob)), map[int]bool{1: true})

	final := func() bool { return must(first.IsFinal(ctx, turn, must(first.Annotations(ctx))[0])) }
	succeed(t, unrelated.SealBlindScores(ctx, p.bob))
	p.want("final after an unrelated report", final(), false)
	succeed(t, repeated.SealBlindScores(ctx, p.bob))
	p.want("final after a report with the same output", final(), true)
}

func TestExportNoticesAnAnnotationInAnotherTask(t *testing.T) {
	p, ctx := newPeople(t), t.Context()
	first, second := p.run("a r o", "b r o"), p.run("a r o")
	request := func() store.Export {
		return must(p.w.Export(ctx, must(p.w.RequestExport(ctx, second.Task(), p.ann, eval.CSV, func(store.Export) bool { return true }))))
	}
	write := func(e store.Export) {
		p.want("the status", e.Status, store.ExportPreparing)
		e.Status = store.ExportReady
		succeed(t, p.w.EndExport(ctx, e, must(p.w.Task(ctx, e.TaskID)).Revision))
	}
	export := request()
	write(export)
	outdated := func() bool { return must(p.w.Export(ctx, export.ID)).Outdated }
	p.say(first, p.ann, 1, 0, "rating", "good")
	p.want("after one on another output", []any{outdated(), request().Status}, []any{false, store.ExportReady})
	p.say(first, p.ann, 0, 0, "rating", "good")
	p.want("after one on its output", outdated(), true)
	write(request())
	p.want("once it is written again", outdated(), false)
}

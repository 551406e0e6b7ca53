//go:build linux

package main

import (
	"fmt"
	"net/url"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval/llm/llmtest"
)

// writeQuestions asks for the default count, and for the most that one may ask for.
// The base has more passages than either takes, since the fake provider has only one question on each.
func (b *bench) writeQuestions() {
	const passages = 2000
	s := b.serve()
	defer s.stop()
	s.addModel("asker", 0)
	base := s.addKnowledgeBase("lockers")
	s.addDocument(base, "lockers.txt", []byte(llmtest.Lockers(100, passages)))
	p95("the form, with its cost", pageTarget, func(int) { find(`\d+ calls`, s.get("/knowledge/%d/questions", base)) })
	for _, count := range []int64{30, 500} {
		s.review(s.write(base, count), count)
	}
}

// write returns the id of a writing once its questions are in their set.
func (s *server) write(base, count int64) int64 {
	name := fmt.Sprint(count, " questions")
	named := fmt.Sprintf("items.#(name==%q)", name)
	var writing gjson.Result
	within(fmt.Sprintf("write %s, instant provider", name), timed(func() {
		s.post(fmt.Sprintf("/knowledge/%d/questions", base), url.Values{"name": {name}, "model": {"asker"}, "count": {fmt.Sprint(count)}})
		// The list leaves out the questions, so asking for it takes little from the work.
		writing = s.poll(10*time.Millisecond, fmt.Sprintf("/api/v1/knowledge-bases/%d/writings", base), func(list gjson.Result) bool {
			return list.Get(named+".status").Str != "running"
		}).Get(named)
	}), 0)
	expectSuccess("the writing", writing)
	expect("questions written", writing.Get("written").Int(), count)
	expect("rows in their set", s.rowsWritten(writing), count)
	// One question in ten is unanswerable, and takes a second call. A rejected one has taken one or two.
	calls, rejected, fewest := writing.Get("usage.calls").Int(), writing.Get("rejected").Int(), count+count/10
	if calls < fewest || calls > fewest+2*rejected {
		check(fmt.Errorf("%s took %d calls, with %d rejected", name, calls, rejected))
	}
	show("calls", "%8d, with %d questions rejected", calls, rejected)
	return writing.Get("id").Int()
}

func (s *server) rowsWritten(writing gjson.Result) int64 {
	return gjson.Get(s.get("/api/v1/sets/%d", writing.Get("set_id").Int()), "rows").Int()
}

// review times keeping and dropping apart, because only a drop makes a new version of the set.
func (s *server) review(id, count int64) {
	const turns = 15
	read := func() gjson.Result { return gjson.Parse(s.get("/api/v1/writings/%d", id)) }
	p95("the review page", pageTarget, func(int) { find(fmt.Sprintf("Question 1 of %d", count), s.get("/questions/%d", id)) })
	numbers, script := read().Get(`questions.#(state=="new")#.number`).Array(), s.asScript()
	for i, state := range []string{"kept", "dropped"} {
		within("a question is "+state+", and the next shown, p95", percentile(95, repeat(turns, func(turn int) {
			script.post(fmt.Sprintf("/questions/%d/review/%d", id, numbers[i*turns+turn].Int()), url.Values{"state": {state}})
		})), pageTarget)
		expect("questions "+state, int64(len(read().Get(fmt.Sprintf("questions.#(state==%q)#", state)).Array())), turns)
	}
	expect("rows left in the set", s.rowsWritten(read()), count-turns)
}

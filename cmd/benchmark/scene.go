//go:build linux

package main

import (
	"fmt"
	"net/url"
	"syscall"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"
)

const (
	variants   = 3
	otherTasks = 1000
	annotators = 20
)

// fiveRules give five metrics.
const fiveRules = `scorers:
  - {name: overlap, kind: rule, rules: [{op: token_f1, value: "{{reference}}"}]}
  - {name: mentions, kind: rule, rules: [{op: contains_any, values: [warranty, 保修]}]}
  - {name: opening, kind: rule, rules: [{op: starts_with, value: please, not: true}]}
  - {name: short, kind: rule, rules: [{op: length, max: 603}]}
  - {name: polite, kind: rule, rules: [{op: regex, value: "^(we|您)"}]}
`

const threeVariants = `name: big
sets: [%q]
app: {model: writer, system: first, prompt: "{{query}}"}
compare: {variants: [{name: second, app: {system: second}}, {name: third, app: {system: third}}]}
` + fiveRules

const recordedTask = "name: %q\nsets: [%q]\napp: {kind: recorded}\n" + fiveRules

// scene is a server that has been used a lot, and is in use.
type scene struct {
	*server
	rows int
	// big is a finished task with three variants, five metrics and thousands of annotations. earlier ran on the same set.
	// running is putting big's outputs to a 200 ms judge, 64 at a time, so its report is as large and never stands still.
	big, earlier, running int64
	// judged is 0 until judgedBig has made it.
	judged int64
	people []*person
	// answered holds positions at which every variant of big has an output, spread over the task.
	answered []int
	// left is when its use ended, and inUse its memory then, in MiB.
	left  time.Time
	inUse float64
}

func inScene(part func(*scene)) func(*bench) {
	return func(b *bench) {
		if b.scene == nil {
			b.scene = &scene{server: b.serve(), rows: b.rows}
			b.scene.build()
		}
		if b.scene.running == 0 {
			panic("the scene could not be built")
		}
		part(b.scene)
	}
}

func (s *scene) build() {
	s.addModel("writer", 0)
	s.addModel("judge", 200*time.Millisecond)
	set := s.importWorkbook()
	took := timed(func() { s.big = s.finish(fmt.Sprintf(threeVariants, set)) })
	within(fmt.Sprintf("run %d rows x %d variants x 5 metrics", s.rows, variants), took, 0)
	s.earlier = s.finish(fmt.Sprintf(recordedTask, "earlier", set))

	small := s.addSet("small.xlsx", workbookOf(questions(3)))
	took = timed(func() {
		together(otherTasks, 4, func(i int) { s.finish(fmt.Sprintf(recordedTask, fmt.Sprint("small ", i), small)) })
	})
	within(fmt.Sprintf("run %d small tasks", otherTasks), took, 0)

	for i := range annotators {
		page := s.post("/invitations", url.Values{"role": {"annotator"}})
		s.people = append(s.people, signUp(find(`http://[\d.:]+/invitation/[\w-]+`, page), fmt.Sprint("annotator", i)))
	}
	s.addAnnotations()
	s.startRunning()
}

func (s *scene) addAnnotations() {
	const pages, perPage = 50, 40
	for i := range pages {
		page := s.get("/api/v1/tasks/%d/results?per_page=%d&page=%d", s.big, perPage, 1+i*(s.rows/perPage)/pages)
		outputs := map[int64]int{}
		for _, position := range gjson.Get(page, `items.#(output%"?*")#.position`).Array() {
			if outputs[position.Int()]++; outputs[position.Int()] == variants {
				s.answered = append(s.answered, int(position.Int()))
			}
		}
	}
	together(len(s.answered), annotators, func(i int) {
		p, position := s.people[i%annotators], s.answered[i]
		p.annotate(s.big, position, 0, "rating", []string{"good", "bad"}[i%2])
		p.annotate(s.big, position, 1, "score.mentions", fmt.Sprint(i%2))
		p.annotate(s.big, position, 2, "tags", englishWords[i%30])
	})
	show("annotations", "%8d", variants*len(s.answered))
}

func (s *scene) startRunning() {
	judge := `  - {name: correct, kind: judge, model: judge, template: correctness}`
	var id int64
	within("score it again, until the judge has begun", timed(func() {
		id = s.api(fmt.Sprintf("/tasks/%d/rescore", s.big), "name: running\nscorers:\n"+judge).Get("id").Int()
		// The application's errors are copied as done, and are far fewer than this.
		for s.done(id) < int64(s.rows/100) {
			time.Sleep(100 * time.Millisecond)
		}
	}), 0)
	s.running = id
}

// done returns the progress of a task that must not have ended.
func (s *scene) done(id int64) int64 {
	task := s.get("/api/v1/tasks/%d", id)
	find(`"status":"(queued|running)"`, task)
	return gjson.Get(task, "progress.done").Int()
}

// leave suspends the running task, so that the server is idle from here on.
func (s *scene) leave() {
	if s.left.IsZero() {
		s.api(fmt.Sprintf("/tasks/%d/suspend", s.running), "")
		s.left, s.inUse = time.Now(), s.mebibytes("VmRSS")
		syscall.Sync()
	}
}

// rest looks at the server once its caches have had the time to expire.
func (s *scene) rest() {
	s.leave()
	time.Sleep(time.Until(s.left.Add(185 * time.Second)))
	show("memory, in use", "%8.0f MiB", s.inUse)
	s.showIdle(fmt.Sprintf("%.0f s after heavy use", time.Since(s.left).Seconds()))
}

// together calls do for each number below count, so many at once.
func together(count, atOnce int, do func(int)) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range count {
		group.Go(func() error { return try(func() { do(i) }) })
	}
	check(group.Wait())
}

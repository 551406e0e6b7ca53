package jobs_test

import (
	"testing"

	"assay/eval"
	"assay/jobs"
	"assay/store"
)

func TestTheSampleIsAddedOnce(t *testing.T) {
	for _, accountFirst := range []bool{false, true} {
		t.Run(map[bool]string{false: "new server", true: "account made beforehand"}[accountFirst], func(t *testing.T) {
			r := newRig(t, 1)
			ctx := t.Context()
			start := func() ([]eval.Set, []eval.Task) {
				if err := jobs.AddSample(ctx, r.s); err != nil {
					t.Fatal(err)
				}
				tasks, _, err := r.w.Tasks(ctx, store.TaskFilter{})
				return must(r.w.Sets(ctx)), must(tasks, err)
			}
			addAccount := func() { must(r.w.CreateUser(ctx, "admin", store.PasswordHash("unused"), store.Admin)) }
			if accountFirst {
				addAccount()
			}
			start()
			sets, tasks := start()
			if len(sets) != 1 || len(tasks) != 1 || sets[0].Rows != 40 {
				t.Fatalf("two starts gave %d sets and %d tasks", len(sets), len(tasks))
			}
			task := must(r.s.Wait(ctx, r.w, tasks[0].ID))
			// The old bot states every key fact in 19 of its 40 answers.
			if task.Status != eval.Succeeded || task.Progress.Errors != 0 || *task.Headline != 19.0/40 {
				t.Errorf("the sample task ended %s with %+v and the headline %v", task.Status, task.Progress, *task.Headline)
			}

			if !accountFirst {
				addAccount()
			}
			must(0, r.w.DeleteTask(ctx, task.ID))
			must(0, r.w.DeleteSet(ctx, sets[0].ID))
			must(0, r.db.Purge(ctx, func() []int64 { return nil }))
			r.restart()
			if sets, tasks := start(); len(sets)+len(tasks) > 0 {
				t.Error("the deleted sample came back")
			}
		})
	}
}

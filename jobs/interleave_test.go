package jobs_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"assay/eval"
)

func TestATaskThatCannotBeginFailsRatherThanSpins(t *testing.T) {
	r := newRig(t, 2)
	db := r.sql()
	must(db.Exec(`CREATE TRIGGER full_disk BEFORE UPDATE ON tasks WHEN OLD.status = 'queued'
		BEGIN SELECT RAISE(FAIL, 'database or disk is full'); END`))
	id := r.start(3, judged)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	if task, err := r.s.Wait(ctx, r.w, id); err != nil || task.Status != eval.Failed || !strings.Contains(task.Cause, "is full") {
		t.Fatalf("the task is %s (%s), with error %v", task.Status, task.Cause, err)
	}
}

package web_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm/llmtest"
	"assay/store"
	"assay/web/api"
)

const overItsLimit = `The model "bot" is over its rate limit, so its calls go on in`

// replaceProvider points the rig's model at another provider.
func (r *taskRig) replaceProvider(respond func(llmtest.Call) llmtest.Response) {
	model := must(r.Workspace.Models(r.t.Context()))[0]
	moved := llmtest.New(r.t, respond).Model(model.Name)
	moved.ID = model.ID
	must(r.Workspace.SaveModel(r.t.Context(), moved, new(eval.Secret(""))))
}

func rateLimited() llmtest.Response {
	return llmtest.Response{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"300"}}}
}

func TestARateLimitShowsWhereverTheTaskDoes(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	r.replaceProvider(func(llmtest.Call) llmtest.Response { return rateLimited() })
	id := must(r.Jobs.Start(t.Context(), r.Workspace, store.Submission{Spec: r.spec("slow")}))
	var task api.Task
	for client := r.analyst.API(); task.Waiting == nil; {
		client.Get(fmt.Sprintf("/api/v1/tasks/%d?wait=1", id)).WantStatus(http.StatusOK).Decode(&task)
	}
	if wait := task.State().Waits[0]; wait.Reason != call.WaitRateLimit || wait.Seconds < 200 {
		t.Errorf("the API gives %+v", wait)
	}
	r.analyst.Get(taskPath(id, "")).WantText("#task-header", "Running, held up", overItsLimit)
	r.analyst.Get("/w/1/tasks").WantText(taskRow(id), overItsLimit)
	b := r.analyst.Browser()
	b.Open(taskPath(id, ""))
	b.Audit("task-held-up")
	b.Open("/w/1/tasks")
	b.Audit("tasks-held-up")
}

func TestATrialShowsARateLimitAndCanBeCancelled(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	// One call is told to wait, and another is in flight until the trial is cancelled.
	second, cut := make(chan struct{}), make(chan struct{})
	r.replaceProvider(func(call llmtest.Call) llmtest.Response {
		if call.Number == 2 {
			context.AfterFunc(call.Context, func() { close(cut) })
			close(second)
			return llmtest.Response{Hang: true}
		}
		<-second
		return rateLimited()
	})
	b := r.analyst.Browser()
	b.Open(taskPath(r.draft(r.spec("slow")), "/edit"))
	b.Press("Try 3 rows")
	b.WaitText("#trying", overItsLimit)
	b.Audit("wizard-trying")

	var own, others api.Trying
	r.analyst.API().Get("/api/v1/try").Decode(&own)
	r.As(store.Admin).API().Get("/api/v1/try").Decode(&others)
	if len(own.Waiting) != 1 || len(others.Waiting) != 0 {
		t.Errorf("the API gives %v, and to another person %v", own, others)
	}

	b.Press("Cancel the trial")
	<-cut
	b.Wait(`document.querySelector("#trying").hidden && document.activeElement.id === "try"`)
	b.Press("Try 3 rows")
	b.WaitText("#trying", overItsLimit)
}

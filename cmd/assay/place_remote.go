package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs"
	"assay/jobs/checking"
	"assay/store"
	"assay/web/api"
)

// tokenVariable has no flag, since other users of a machine can read a process's arguments.
const tokenVariable = "ASSAY_TOKEN"

const (
	// outageLimit is how long a server may be away once the task has started.
	outageLimit = 5 * time.Minute
	// pollSeconds is short, because a server that is stopping waits for the requests in hand.
	pollSeconds = 2
	// stateLimit is how long a server may take over a task's state before its connection counts as dead.
	stateLimit = 20 * time.Second
)

// remote runs a task on a server, in the workspace of the token.
type remote struct {
	client     *api.Client
	process    *process
	submission store.Submission
	started    api.Task
}

func openRemote(p *process, address string) (*remote, error) {
	token := strings.TrimSpace(os.Getenv(tokenVariable))
	if token == "" {
		return nil, eval.Invalid("--server", "Put an API token in the variable %s. Create one in the server's account menu.",
			tokenVariable)
	}
	client, err := api.NewClient(address, token)
	if err != nil {
		return nil, eval.Invalid("--server", "%v", err)
	}
	return &remote{client: client, process: p}, nil
}

func (r *remote) close() {}

// nothingRun gives a failure before the first call, such as a wrong address or token, the status of bad input.
func nothingRun(err error) error {
	if err == nil || eval.ProblemsIn(err) != nil || errors.Is(err, context.Canceled) {
		return err
	}
	return exitError{exitBadInput, err}
}

func (r *remote) importSet(ctx context.Context, upload jobs.Upload) (jobs.Imported, error) {
	imported, err := r.client.Import(ctx, upload)
	return imported, nothingRun(err)
}

func (r *remote) check(ctx context.Context, _ *taskFile, sub store.Submission) (*eval.Frozen, error) {
	for _, name := range slices.Sorted(maps.Keys(sub.Spec.Models)) {
		r.process.tell(text.New(
			"models.%s stands for the server's model of that name. The file's settings for it are not used.", name))
	}
	sub.Spec.Models = nil
	r.submission = sub
	frozen, err := r.client.Check(ctx, sub)
	return frozen, nothingRun(err)
}

func (r *remote) importEarlier(ctx context.Context, path string, _ *eval.Frozen) (int64, error) {
	id, err := r.client.ImportEarlier(ctx, r.submission.Spec, path)
	return id, nothingRun(err)
}

func (r *remote) against(ctx context.Context, name string, fileID int64) (*eval.Frozen, error) {
	r.submission.Against, r.submission.AgainstFile = name, fileID
	frozen, err := r.client.Check(ctx, r.submission)
	return frozen, nothingRun(err)
}

func (r *remote) try(ctx context.Context, rows int) (api.Trial, error) {
	return r.client.Try(ctx, r.submission.Spec, rows)
}

func (r *remote) trying(ctx context.Context) (api.Trying, error) {
	ctx, cancel := context.WithTimeout(ctx, stateLimit)
	defer cancel()
	return r.client.Trying(ctx)
}

func (r *remote) start(ctx context.Context, rerun jobs.Rerun) (int64, bool, error) {
	task, continued, err := r.client.StartOrContinue(ctx, r.submission, rerun)
	r.started = task
	return task.ID, continued, err
}

func (r *remote) reportURL() string { return report.Printable(r.started.ReportURL) }

func (r *remote) poll(ctx context.Context, id int64, seconds int) (jobs.State, error) {
	ctx, cancel := context.WithTimeout(ctx, stateLimit)
	defer cancel()
	return r.client.State(ctx, id, seconds)
}

func (r *remote) state(ctx context.Context, id int64) (jobs.State, error) { return r.poll(ctx, id, 0) }

func (r *remote) wait(ctx context.Context, id int64) (eval.Task, error) {
	for {
		var state jobs.State
		err := r.patiently(ctx, func() (err error) {
			state, err = r.poll(ctx, id, pollSeconds)
			return err
		})
		if err != nil || !state.Changing() {
			return state.Task, err
		}
	}
}

func (r *remote) suspend(ctx context.Context, id int64) error {
	ctx, cancel := context.WithTimeout(ctx, stateLimit)
	defer cancel()
	return r.client.Suspend(ctx, id)
}

func (r *remote) settle(ctx context.Context, id int64) (eval.Task, error) {
	state, err := r.poll(ctx, id, int(jobs.Grace.Seconds()))
	return state.Task, err
}

func (r *remote) judgeChecks(ctx context.Context, of checking.Subject) (overview checking.Overview, err error) {
	err = r.patiently(ctx, func() (err error) {
		overview, err = r.client.JudgeChecks(ctx, of)
		return err
	})
	return overview, err
}

func (r *remote) checkJudges(ctx context.Context, of checking.Subject) error {
	if err := r.patiently(ctx, func() error { return r.client.StartJudgeChecks(ctx, of) }); err != nil {
		return err
	}
	for pause := 50 * time.Millisecond; ; pause = min(2*pause, pollSeconds*time.Second) {
		if overview, err := r.judgeChecks(ctx, of); err != nil || !overview.Running() {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (r *remote) summary(ctx context.Context, task eval.Task) (summary *report.Summary, err error) {
	err = r.patiently(ctx, func() (err error) {
		summary, err = r.client.Summary(ctx, task.ID)
		return err
	})
	return summary, err
}

func (r *remote) commonErrors(ctx context.Context, task eval.Task) ([]eval.CommonError, error) {
	ctx, cancel := context.WithTimeout(ctx, stateLimit)
	defer cancel()
	return r.client.CommonErrors(ctx, task.ID)
}

func (r *remote) export(ctx context.Context, task eval.Task, format eval.Format, file *os.File) error {
	return r.patiently(ctx, func() error {
		if _, err := file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		if err := file.Truncate(0); err != nil {
			return err
		}
		return r.client.Export(ctx, task.ID, format, file)
	})
}

// patiently repeats a request while the server is away, as it is during a restart.
func (r *remote) patiently(ctx context.Context, request func() error) error {
	err := request()
	if errors.Is(err, api.ErrUnreachable) {
		fmt.Fprintf(r.process.stderr, "\n%s\n%s\n",
			text.Of(err).In(ctx), text.T(ctx, "Trying again for up to %s.", eval.Roughly(outageLimit)))
	}
	limit := time.Now().Add(outageLimit)
	for pause := 100 * time.Millisecond; errors.Is(err, api.ErrUnreachable); pause = min(2*pause, 3*time.Second) {
		if time.Now().After(limit) {
			return text.Errorf("%w\nThe task stays on the server. When that is back, run the command again with --continue.", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
			err = request()
		}
	}
	return err
}

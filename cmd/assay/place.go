package main

import (
	"context"
	"os"

	"assay/eval"
	"assay/eval/report"
	"assay/jobs"
	"assay/jobs/checking"
	"assay/store"
	"assay/web/api"
)

// place is where assay run runs one task file: a data directory, or a server.
type place interface {
	importSet(ctx context.Context, upload jobs.Upload) (jobs.Imported, error)
	// check takes the submission, whose sets have been imported, that try and start then run.
	check(ctx context.Context, file *taskFile, sub store.Submission) (*eval.Frozen, error)
	// importEarlier stores a JSONL file of results, for the task that has been checked to be compared with.
	importEarlier(ctx context.Context, path string, frozen *eval.Frozen) (id int64, err error)
	// against checks the submission again, now with the name of an earlier task or the ID of an imported file.
	against(ctx context.Context, name string, fileID int64) (*eval.Frozen, error)
	try(ctx context.Context, rows int) (api.Trial, error)
	// trying says what holds up a trial while try runs.
	trying(ctx context.Context) (api.Trying, error)
	start(ctx context.Context, rerun jobs.Rerun) (id int64, continued bool, err error)

	state(ctx context.Context, id int64) (jobs.State, error)
	// wait returns the task once it is at rest.
	wait(ctx context.Context, id int64) (eval.Task, error)
	suspend(ctx context.Context, id int64) error
	// settle returns a suspended task once its calls in flight are stored, or have had their grace.
	settle(ctx context.Context, id int64) (eval.Task, error)

	// judgeChecks says what checking the judges on planted faults would cost, and what their last checks found.
	judgeChecks(ctx context.Context, of checking.Subject) (checking.Overview, error)
	// checkJudges returns once those checks have ended.
	checkJudges(ctx context.Context, of checking.Subject) error

	summary(ctx context.Context, task eval.Task) (*report.Summary, error)
	commonErrors(ctx context.Context, task eval.Task) ([]eval.CommonError, error)
	export(ctx context.Context, task eval.Task, format eval.Format, file *os.File) error
	// reportURL is the address of the started task's report, or "" where no server shows it.
	reportURL() string
	close()
}

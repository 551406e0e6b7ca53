package main

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs"
	"assay/jobs/checking"
	"assay/store"
	"assay/web/api"
)

// local runs a task in this process, in the oldest workspace of the data directory.
type local struct {
	process   *process
	scheduler *jobs.Scheduler
	workspace store.Workspace
	closeAll  func()

	submission store.Submission
	frozen     *eval.Frozen
}

func openLocal(p *process) (*local, error) {
	db, scheduler, closeAll, err := p.open(slog.New(slog.NewTextHandler(p.stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	if err != nil {
		return nil, err
	}
	scheduler.Runner.UseEnvironment(os.LookupEnv)
	workspace, err := db.WorkspaceNamed(p.ctx, "") // Default may have been deleted
	if err != nil {
		closeAll()
		return nil, err
	}
	return &local{process: p, scheduler: scheduler, workspace: workspace, closeAll: closeAll}, nil
}

func (l *local) close() { l.closeAll() }

func (l *local) importSet(ctx context.Context, upload jobs.Upload) (jobs.Imported, error) {
	return l.scheduler.Imports.FromFile(ctx, l.workspace, upload)
}

// pinPath stores the documents of a file, a folder or a zip as one version, and names the files that it leaves out.
func (l *local) pinPath(ctx context.Context, path string) (version int64, err error) {
	reader, err := l.scheduler.DocumentReader()
	if err != nil {
		return 0, err
	}
	documents, leftOut, err := reader.ReadPath(ctx, path)
	for _, problem := range leftOut {
		l.process.tell(text.New("Left out of the documents: %s", problem.Message))
	}
	if err != nil {
		return 0, err
	}
	return l.workspace.PinDocuments(ctx, documents)
}

func (l *local) check(ctx context.Context, file *taskFile, sub store.Submission) (_ *eval.Frozen, err error) {
	if err := file.pinDocuments(ctx, l, &sub.Spec); err != nil {
		return nil, err
	}
	l.submission = sub
	l.frozen, err = l.scheduler.Runner.Freeze(ctx, l.workspace, l.submission)
	return l.frozen, err
}

func (l *local) importEarlier(ctx context.Context, path string, frozen *eval.Frozen) (int64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, exitError{exitBadInput, err}
	}
	defer file.Close()
	return l.scheduler.Imports.EarlierResults(ctx, l.workspace, filepath.Base(path), file, frozen)
}

func (l *local) against(ctx context.Context, name string, fileID int64) (_ *eval.Frozen, err error) {
	l.submission.Against, l.submission.AgainstFile = name, fileID
	l.frozen, err = l.scheduler.Runner.Freeze(ctx, l.workspace, l.submission)
	return l.frozen, err
}

func (l *local) try(ctx context.Context, rows int) (api.Trial, error) {
	trial, err := l.scheduler.Try(ctx, l.workspace, l.submission, l.frozen, rows)
	if err != nil {
		return api.Trial{}, err
	}
	return api.NewTrial(trial), nil
}

func (l *local) trying(context.Context) (api.Trying, error) {
	return api.Trying{Waiting: l.scheduler.Runner.TrialWaits(l.workspace, l.submission.OwnerID)}, nil
}

func (l *local) start(ctx context.Context, rerun jobs.Rerun) (int64, bool, error) {
	return l.scheduler.StartOrContinue(ctx, l.workspace, l.submission, l.frozen, rerun)
}

func (l *local) state(ctx context.Context, id int64) (jobs.State, error) {
	return l.scheduler.State(ctx, l.workspace, id)
}

func (l *local) wait(ctx context.Context, id int64) (eval.Task, error) {
	return l.scheduler.Wait(ctx, l.workspace, id)
}

func (l *local) suspend(ctx context.Context, id int64) error {
	return l.scheduler.Suspend(ctx, l.workspace, id)
}

func (l *local) settle(ctx context.Context, id int64) (eval.Task, error) {
	l.scheduler.Close()
	return l.workspace.Task(ctx, id)
}

func (l *local) judgeChecks(ctx context.Context, of checking.Subject) (checking.Overview, error) {
	session, err := l.scheduler.OpenChecks(ctx, l.workspace, l.submission.OwnerID, of)
	if err != nil {
		return checking.Overview{}, err
	}
	return session.Overview(ctx, checking.Request{})
}

func (l *local) checkJudges(ctx context.Context, of checking.Subject) error {
	session, err := l.scheduler.OpenChecks(ctx, l.workspace, l.submission.OwnerID, of)
	if err != nil {
		return err
	}
	if err := l.scheduler.StartCheck(ctx, session, checking.Request{}); err != nil || of.TaskID == 0 {
		return err
	}
	return l.scheduler.RunChecks(ctx, l.workspace, of.TaskID)
}

func (l *local) summary(ctx context.Context, task eval.Task) (*report.Summary, error) {
	results, err := l.workspace.Results(ctx, task)
	if err != nil {
		return nil, err
	}
	return report.Summarize(ctx, results.Task(), results)
}

func (l *local) commonErrors(ctx context.Context, task eval.Task) ([]eval.CommonError, error) {
	results, err := l.workspace.Results(ctx, task)
	if err != nil {
		return nil, err
	}
	return results.CommonErrors(ctx)
}

func (l *local) export(ctx context.Context, task eval.Task, format eval.Format, file *os.File) error {
	results, err := l.workspace.Results(ctx, task)
	if err != nil {
		return err
	}
	// The system's temporary folder lets the results be saved even if a full data directory is what stopped the task.
	return jobs.WriteResults(ctx, file, format, results, "")
}

func (l *local) reportURL() string { return "" }

package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"assay/eval"
	"assay/eval/report"
	"assay/eval/text"
	"assay/jobs"
	"assay/jobs/checking"
	"assay/store"
)

// TextChoices maps the text fields of an upload's form to their places in the upload.
func TextChoices(upload *jobs.Upload) map[string]*string {
	options := &upload.Options
	choices := map[string]*string{
		"name": &upload.Name, "sheet": &options.Sheet, "encoding": &options.Encoding,
		"rows_key": &options.RowsKey, "passage_separator": &options.PassageSeparator, "turns": &options.Turns,
		"reference_list": (*string)(&options.ReferenceList),
	}
	for role, slot := range options.Roles.Slots() {
		choices["columns."+eval.RoleKeys[role]] = slot
	}
	return choices
}

// Import streams a file to the server, which reads it into a set.
func (c *Client) Import(ctx context.Context, upload jobs.Upload) (imported jobs.Imported, err error) {
	fields := map[string]string{"header_row": strconv.Itoa(upload.Options.HeaderRow)}
	for name, value := range TextChoices(&upload) {
		if *value != "" {
			fields[name] = *value
		}
	}
	err = c.postFile(ctx, "/sets", fields, upload.Path, upload.FileName, &imported)
	return imported, err
}

// ImportEarlier streams a JSONL file of results to the server, for a task with this spec to be compared with.
func (c *Client) ImportEarlier(ctx context.Context, spec eval.Spec, path string) (id int64, err error) {
	var file EarlierFile
	err = c.postFile(ctx, "/earlier-results", map[string]string{"spec": eval.JSONText(spec)}, path, filepath.Base(path), &file)
	return file.ID, err
}

// postFile sends a form that has some fields, and then the file at path under a name.
func (c *Client) postFile(ctx context.Context, address string, fields map[string]string, path, name string, reply any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	var envelope bytes.Buffer // writing to it cannot fail
	form := multipart.NewWriter(&envelope)
	for field, value := range fields {
		_ = form.WriteField(field, value)
	}
	_, _ = form.CreateFormFile("file", name)
	opening := envelope.Len()
	_ = form.Close()
	body := io.MultiReader(bytes.NewReader(envelope.Next(opening)), file, &envelope)
	_, err = c.do(ctx, operation{http.MethodPost, address, form.FormDataContentType(), body, decodeInto(reply)})
	return err
}

func (c *Client) postSpec(ctx context.Context, path string, spec eval.Spec, reply any) (status int, err error) {
	body, err := json.Marshal(spec)
	if err != nil {
		return 0, err
	}
	return c.do(ctx, operation{http.MethodPost, path, "application/json", bytes.NewReader(body), decodeInto(reply)})
}

// Check returns a spec as the server would freeze it.
func (c *Client) Check(ctx context.Context, sub store.Submission) (*eval.Frozen, error) {
	var frozen eval.Frozen
	_, err := c.postSpec(ctx, "/check?"+options(sub).Encode(), sub.Spec, &frozen)
	return &frozen, err
}

// Try runs a spec on a few rows.
func (c *Client) Try(ctx context.Context, spec eval.Spec, rows int) (trial Trial, err error) {
	_, err = c.postSpec(ctx, fmt.Sprintf("/try?rows=%d", rows), spec, &trial)
	return trial, err
}

// Trying says what holds up the trials that the token's owner has in progress.
func (c *Client) Trying(ctx context.Context) (trying Trying, err error) {
	_, err = c.do(ctx, operation{method: http.MethodGet, path: "/try", read: decodeInto(&trying)})
	return trying, err
}

// StartOrContinue is the scheduler's method of that name.
func (c *Client) StartOrContinue(ctx context.Context, sub store.Submission, rerun jobs.Rerun) (task Task, continued bool, err error) {
	status, err := c.postSpec(ctx, "/tasks?mode="+string(rerun)+"&"+options(sub).Encode(), sub.Spec, &task)
	return task, status == http.StatusOK, err
}

func (c *Client) onTask(ctx context.Context, method string, id int64, rest string, read func(io.Reader) error) error {
	_, err := c.do(ctx, operation{method: method, path: fmt.Sprintf("/tasks/%d%s", id, rest), read: read})
	return err
}

// State returns a task's state once it is at rest, or else after so many seconds.
func (c *Client) State(ctx context.Context, id int64, seconds int) (jobs.State, error) {
	var task Task
	err := c.onTask(ctx, http.MethodGet, id, fmt.Sprintf("?wait=%d", seconds), decodeInto(&task))
	return task.State(), err
}

// CommonErrors returns the commonest errors of a task at rest.
func (c *Client) CommonErrors(ctx context.Context, id int64) ([]eval.CommonError, error) {
	var task Task
	err := c.onTask(ctx, http.MethodGet, id, "", decodeInto(&task))
	return task.CommonErrors, err
}

// Suspend lets no new call of a task start.
func (c *Client) Suspend(ctx context.Context, id int64) error {
	return c.onTask(ctx, http.MethodPost, id, "/suspend", decodeInto(&Task{}))
}

// Summary returns a task's report.
func (c *Client) Summary(ctx context.Context, id int64) (*report.Summary, error) {
	var summary report.Summary
	return &summary, c.onTask(ctx, http.MethodGet, id, "/summary", decodeInto(&summary))
}

func checksPath(of checking.Subject) string {
	if of.TaskID == 0 {
		return "/try/judge-checks?trial=" + url.QueryEscape(of.Trial)
	}
	return fmt.Sprintf("/tasks/%d/judge-checks", of.TaskID)
}

// JudgeChecks says what checking each judge on planted faults would cost, and what its last check found.
func (c *Client) JudgeChecks(ctx context.Context, of checking.Subject) (overview checking.Overview, err error) {
	_, err = c.do(ctx, operation{method: http.MethodGet, path: checksPath(of), read: decodeInto(&overview)})
	return overview, err
}

// StartJudgeChecks checks every judge that can be checked: a task's in the background, and a trial's before it returns.
func (c *Client) StartJudgeChecks(ctx context.Context, of checking.Subject) error {
	_, err := c.do(ctx, operation{method: http.MethodPost, path: checksPath(of), read: decodeInto(&checking.Overview{})})
	return err
}

// Export copies the file of a task's results, in the language of ctx, to out.
func (c *Client) Export(ctx context.Context, id int64, format eval.Format, out io.Writer) error {
	query := url.Values{"format": {string(format)}, "language": {text.LanguageOf(ctx).Tag}}
	return c.onTask(ctx, http.MethodGet, id, "/export?"+query.Encode(), func(body io.Reader) error {
		_, err := io.Copy(out, body)
		return err
	})
}

package api

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"os"
	"strconv"

	"assay/eval"
	"assay/eval/report"
	"assay/jobs"
)

// TextChoices maps the text fields of an upload's form to their places in the upload.
func TextChoices(upload *jobs.Upload) map[string]*string {
	options := &upload.Options
	return map[string]*string{
		"name": &upload.Name, "sheet": &options.Sheet, "encoding": &options.Encoding,
		"rows_key": &options.RowsKey, "passage_separator": &options.PassageSeparator,
		"reference_list": (*string)(&options.ReferenceList),
		"columns.query":  &options.Roles.Query, "columns.reference": &options.Roles.Reference,
		"columns.output": &options.Roles.Output, "columns.passages": &options.Roles.Passages,
	}
}

// Import streams a file to the server, which reads it into a set.
func (c *Client) Import(ctx context.Context, upload jobs.Upload) (imported jobs.Imported, err error) {
	file, err := os.Open(upload.Path)
	if err != nil {
		return imported, err
	}
	defer file.Close()
	var envelope bytes.Buffer // writing to it cannot fail
	form := multipart.NewWriter(&envelope)
	for name, value := range TextChoices(&upload) {
		if *value != "" {
			_ = form.WriteField(name, *value)
		}
	}
	_ = form.WriteField("header_row", strconv.Itoa(upload.Options.HeaderRow))
	_, _ = form.CreateFormFile("file", upload.FileName)
	opening := envelope.Len()
	_ = form.Close()
	body := io.MultiReader(bytes.NewReader(envelope.Next(opening)), file, &envelope)
	_, err = c.do(ctx, operation{http.MethodPost, "/sets", form.FormDataContentType(), body, decodeInto(&imported)})
	return imported, err
}

func (c *Client) postSpec(ctx context.Context, path string, spec eval.Spec, reply any) (status int, err error) {
	body, err := json.Marshal(spec)
	if err != nil {
		return 0, err
	}
	return c.do(ctx, operation{http.MethodPost, path, "application/json", bytes.NewReader(body), decodeInto(reply)})
}

// Check returns a spec as the server would freeze it.
func (c *Client) Check(ctx context.Context, spec eval.Spec) (*eval.Frozen, error) {
	var frozen eval.Frozen
	_, err := c.postSpec(ctx, "/check", spec, &frozen)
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
func (c *Client) StartOrContinue(ctx context.Context, spec eval.Spec, rerun jobs.Rerun) (id int64, continued bool, err error) {
	var task Task
	status, err := c.postSpec(ctx, "/tasks?mode="+string(rerun), spec, &task)
	return task.ID, status == http.StatusOK, err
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

// Export copies the file of a task's results to out.
func (c *Client) Export(ctx context.Context, id int64, format eval.Format, out io.Writer) error {
	return c.onTask(ctx, http.MethodGet, id, "/export?format="+string(format), func(body io.Reader) error {
		_, err := io.Copy(out, body)
		return err
	})
}

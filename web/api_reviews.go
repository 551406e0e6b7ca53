package web

import (
	"net/http"
	"time"

	"assay/store"
)

// reviewBody is a blind review as the API shows it. It leaves out which rows were drawn.
type reviewBody struct {
	ID        int64            `json:"id"`
	Metric    string           `json:"metric"`
	State     store.QueueState `json:"state"`
	Rows      int              `json:"rows"`
	Reviewers int              `json:"reviewers"`
	Done      int              `json:"done"`
	Total     int              `json:"total"`
	People    []reviewerBody   `json:"people"`
	CreatedAt time.Time        `json:"created_at"`
}

type reviewerBody struct {
	User   string `json:"user"`
	Done   int    `json:"done"`
	PutOff int    `json:"put_off"`
}

func newReviewBody(s store.QueueStatus) reviewBody {
	body := reviewBody{
		ID: s.ID, Metric: s.Metric, State: s.State(), Rows: len(s.Positions), Reviewers: s.Reviewers,
		Done: s.Done, Total: s.Total, People: []reviewerBody{}, CreatedAt: s.CreatedAt,
	}
	for _, person := range s.People {
		body.People = append(body.People, reviewerBody{person.Name, person.Done, person.PutOff})
	}
	return body
}

func apiListReviews(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	statuses, err := results.QueueStatuses(r.ctx, r.user.ID)
	var items []reviewBody
	for _, status := range statuses {
		items = append(items, newReviewBody(status))
	}
	return replyAll(r, items, err)
}

func apiCreateReview(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	frozen := results.Task().Frozen
	body := struct {
		Metric    string `json:"metric"`
		Rows      int    `json:"rows"`
		Reviewers int    `json:"reviewers"`
	}{frozen.Primary, min(defaultSampleRows, frozen.Rows), 1}
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	queue, err := results.CreateQueue(r.ctx, body.Metric, body.Rows, body.Reviewers)
	if err != nil {
		return err
	}
	status, err := results.QueueStatus(r.ctx, queue, r.user.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusCreated, newReviewBody(status))
}

func apiCloseReview(r *request) error {
	results, queue, err := r.openQueue()
	if err != nil {
		return err
	}
	if err := results.CloseQueue(r.ctx, queue.ID); err != nil {
		return err
	}
	queue.Closed = true
	status, err := results.QueueStatus(r.ctx, queue, r.user.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, newReviewBody(status))
}

package web

import (
	"errors"
	"maps"
	"net/http"
	"slices"

	"assay/eval"
	"assay/store"
	"assay/views"
)

// openQueue returns the blind review in the address.
func (r *request) openQueue() (*store.Results, eval.Queue, error) {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return nil, eval.Queue{}, err
	}
	queue, err := results.Queue(r.ctx, r.id("queue"))
	return results, queue, err
}

// blindPage shows the row in the address if it has been served to the sender, and otherwise serves their next.
func (s *Server) blindPage(r *request) error {
	results, queue, err := r.openQueue()
	if err != nil {
		return err
	}
	task := results.Task()
	page := views.Blind{
		Task:    eval.Task{ID: task.ID, OwnerID: task.OwnerID, Name: task.Name, Guidelines: task.Guidelines},
		QueueID: queue.ID, Metric: task.Frozen.Metrics[task.Frozen.MetricIndex(queue.Metric)], Raw: r.QueryParam("raw") == "true",
	}
	turn, err := results.Turn(r.ctx, queue, r.user.ID, parseIndex(r.Param("item")))
	if errors.Is(err, eval.ErrNotFound) {
		turn, err = r.nextTurn(results, queue)
	}
	if errors.Is(err, eval.ErrNotFound) {
		page.Previous, err = results.TurnBefore(r.ctx, queue, r.user.ID, len(queue.Positions))
	} else if err == nil {
		err = r.readTurn(&page, results, turn)
	}
	if err != nil {
		return err
	}
	if page.Counts, err = results.QueueProgress(r.ctx, queue, r.user.ID); err != nil {
		return err
	}
	r.keepFresh()
	return r.renderEither(views.BlindPage(page), views.BlindRow(page))
}

func (r *request) nextTurn(results *store.Results, queue eval.Queue) (store.Turn, error) {
	item, err := results.NextTurn(r.ctx, queue, r.user.ID)
	if err != nil {
		return store.Turn{}, err
	}
	return results.Turn(r.ctx, queue, r.user.ID, item)
}

// readTurn copies to the page the little of a row that a reviewer may see.
func (r *request) readTurn(page *views.Blind, results *store.Results, turn store.Turn) (err error) {
	var rows views.Rows
	if err := r.readRows(&rows, results, turn.Position()); err != nil {
		return err
	}
	line, frozen := rows.Lines[0], results.Task().Frozen
	page.Item, page.Query = turn.Item, line.Row.Query()
	isReference := func(column string) bool { return eval.Fold(column) == eval.Fold(frozen.Roles.Reference) }
	if !slices.ContainsFunc(slices.Collect(maps.Values(frozen.Labels)), isReference) {
		page.Reference = line.Row.Reference()
	}
	for slot, variant := range turn.Slots {
		if variant == store.NoOutput {
			continue
		}
		given := line.Results[variant].Output
		output := views.BlindOutput{Slot: slot, Text: given.Text, Passages: given.Passages}
		for _, a := range rows.Annotations {
			if a.Variant == variant && a.UserID == turn.UserID && a.QueueID == turn.Queue.ID {
				output.Own = eval.Annotation{Scores: a.Scores, Note: a.Note}
			}
		}
		page.Outputs = append(page.Outputs, output)
	}
	page.Previous, err = results.TurnBefore(r.ctx, turn.Queue, turn.UserID, turn.Item)
	return err
}

func (s *Server) editBlind(r *request) error {
	edit, err := r.bindEdit()
	if err != nil {
		return err
	}
	results, queue, err := r.openQueue()
	if err != nil {
		return err
	}
	turn, err := results.Turn(r.ctx, queue, r.user.ID, parseIndex(r.Param("item")))
	if err != nil {
		return err
	}
	saved, err := results.EditBlind(r.ctx, turn, parseIndex(r.QueryParam("slot")), edit)
	if err != nil {
		return err
	}
	progress, err := results.QueueProgress(r.ctx, queue, r.user.ID)
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, editReply{saved.Field(edit.Field), views.QueueProgressText(progress)})
}

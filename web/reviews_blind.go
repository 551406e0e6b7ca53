package web

import (
	"cmp"
	"errors"
	"maps"
	"net/http"
	"slices"

	"assay/eval"
	"assay/eval/score"
	"assay/store"
	rowsview "assay/views/rows"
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

// blindPage shows one row of a blind review, or says that none is left.
func (s *Server) blindPage(r *request) error {
	results, queue, err := r.openQueue()
	if err != nil {
		return err
	}
	task := results.Task()
	page := rowsview.Blind{
		QueueID: queue.ID, Closed: queue.Closed, Raw: r.QueryParam("raw") == "true",
		Metric: task.Frozen.Metrics[task.Frozen.MetricIndex(queue.Metric)],
	}
	guidelines := cmp.Or(task.Guidelines, rowsview.JudgeGuidelines(r.ctx, score.Criteria(r.ctx, task.Frozen, page.Metric)))
	page.Task = eval.Task{ID: task.ID, OwnerID: task.OwnerID, Name: task.Name, Guidelines: guidelines}
	if page.Counts, err = results.QueueProgress(r.ctx, queue, r.user.ID); err != nil {
		return err
	}
	if err := r.chooseItem(&page, results, queue); err != nil {
		return err
	}
	if page.Item >= 0 {
		if err := r.readTurn(&page, results, queue); err != nil {
			return err
		}
	}
	r.forbidCaching()
	return r.renderEither(rowsview.BlindPage(page), rowsview.BlindRow(page))
}

// chooseItem picks the row to show: the one in the address or the one that follows ?after, if the sender has been
// served it, and otherwise their next. Going on from a row that is not finished puts it off.
func (r *request) chooseItem(page *rowsview.Blind, results *store.Results, queue eval.Queue) error {
	served, err := results.ServedItems(r.ctx, queue, r.user.ID)
	if err != nil {
		return err
	}
	place, after := slices.Index(served, parseIndex(r.Param("item"))), parseIndex(r.QueryParam("after"))
	if from := slices.Index(served, after); from >= 0 {
		if place = from + 1; page.Counts.Left > 0 {
			if page.PutOff, err = results.PutOff(r.ctx, queue, r.user.ID, after); err != nil {
				return err
			}
		}
	}
	var before []int
	if place >= 0 && place < len(served) {
		page.Item, before = served[place], served[:place]
	} else {
		if page.Item, err = results.NextTurn(r.ctx, queue, r.user.ID); errors.Is(err, eval.ErrNotFound) {
			page.Item = -1
		} else if err != nil {
			return err
		}
		page.Served, page.Again = true, page.Item == after
		before = slices.DeleteFunc(served, func(item int) bool { return item == page.Item })
	}
	if page.Previous = -1; len(before) > 0 {
		page.Previous = before[len(before)-1]
	}
	return nil
}

// readTurn copies to the page the little of its row that a reviewer may see.
func (r *request) readTurn(page *rowsview.Blind, results *store.Results, queue eval.Queue) error {
	turn, err := results.Turn(r.ctx, queue, r.user.ID, page.Item)
	if err != nil {
		return err
	}
	var rows rowsview.Rows
	if err := r.readRows(&rows, results, turn.Position()); err != nil {
		return err
	}
	line, frozen := rows.Lines[0], results.Task().Frozen
	page.Query, page.Checklist = line.Row.Query(), score.RowChecklist(frozen, page.Metric.Scorer, line.Row)
	isReference := func(column string) bool { return eval.Fold(column) == eval.Fold(frozen.Roles.Reference) }
	if !slices.ContainsFunc(slices.Collect(maps.Values(frozen.Labels)), isReference) {
		page.Reference = line.Row.Reference()
	}
	for slot, variant := range turn.Slots {
		if variant == store.NoOutput {
			continue
		}
		given := line.Results[variant].Output
		output := rowsview.BlindOutput{Slot: slot, Text: given.Text, Passages: given.Passages, Sources: given.Sources, ToolCalls: given.ToolCalls}
		output.Pairs, output.Expects = eval.PairInOrder(line.Row, given.ToolCalls)
		if line.Row.Turn.Played && len(frozen.Variants) > 1 {
			output.History = line.History(variant)
		} else {
			page.History = line.History(variant)
		}
		for _, a := range rows.Annotations {
			if a.Variant == variant && a.UserID == turn.UserID && a.QueueID == turn.Queue.ID {
				output.Own = eval.Annotation{ID: a.ID, Scores: a.Scores, Categories: a.Categories, Note: a.Note}
			}
		}
		if output.Final, err = results.IsFinal(r.ctx, turn, output.Own); err != nil {
			return err
		}
		page.Outputs = append(page.Outputs, output)
	}
	return nil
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
	return r.JSON(http.StatusOK, editReply{saved.Field(edit.Field), rowsview.QueueProgressText(progress).In(r.ctx)})
}

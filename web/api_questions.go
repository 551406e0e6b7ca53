package web

import (
	"cmp"
	"net/http"

	"assay/eval"
	"assay/jobs/writing"
	"assay/web/api"
)

func (r *request) bindWriting() (prepared eval.Writing, base eval.KnowledgeBase, err error) {
	if base, err = r.workspace.KnowledgeBase(r.ctx, r.id("base")); err != nil {
		return prepared, base, err
	}
	body := eval.WritingRequest{Count: writing.DefaultCount}
	if err := r.bindJSON(&body); err != nil {
		return prepared, base, err
	}
	prepared, err = writing.Prepare(r.ctx, r.workspace, base, body, nil)
	return prepared, base, err
}

func apiPriceWriting(r *request) error {
	prepared, base, err := r.bindWriting()
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, writing.Estimate(prepared, base))
}

func (s *Server) apiStartWriting(r *request) error {
	prepared, _, err := r.bindWriting()
	if err != nil {
		return err
	}
	id, err := s.jobs.StartWriting(r.ctx, r.workspace, prepared)
	return r.answerWriting(http.StatusCreated, id, err)
}

func apiListWritings(r *request) error {
	base, err := r.workspace.KnowledgeBase(r.ctx, r.id("base"))
	if err != nil {
		return err
	}
	writings, err := r.workspace.Writings(r.ctx, base.ID)
	return replyAll(r, writings, err)
}

func apiShowWriting(r *request, w eval.Writing) error {
	return r.answerWriting(http.StatusOK, w.ID, nil)
}

func (s *Server) apiStopWriting(r *request, w eval.Writing) error {
	return r.answerWriting(http.StatusOK, w.ID, s.jobs.StopWriting(r.ctx, r.workspace, w.ID))
}

func (s *Server) apiResumeWriting(r *request, w eval.Writing) error {
	var body struct {
		Cap *eval.Cap `json:"cap"`
	}
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	return r.answerWriting(http.StatusOK, w.ID, s.jobs.ResumeWriting(r.ctx, r.workspace, w, *cmp.Or(body.Cap, &w.Cap)))
}

func (s *Server) apiReviewQuestion(r *request, w eval.Writing) error {
	var body writing.Decision
	if err := r.bindJSON(&body); err != nil {
		return err
	}
	return r.answerWriting(http.StatusOK, w.ID, s.jobs.Writings.Decide(r.ctx, r.workspace, w.ID, int(r.id("question")), body))
}

// answerWriting replies with a writing as it is now, unless the action that came before has failed.
func (r *request) answerWriting(status int, id int64, failure error) error {
	if failure != nil {
		return failure
	}
	reply, err := api.ReadWriting(r.ctx, r.workspace, id)
	if err != nil {
		return err
	}
	return r.JSON(status, reply)
}

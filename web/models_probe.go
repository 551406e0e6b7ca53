package web

import (
	"context"
	"errors"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/llm"
	"assay/eval/text"
	"assay/views"
	"assay/views/kit"
)

const (
	probeQuestion = "Reply with one short sentence to show that you are working."
	// probeTimeout leaves a local server time to load its model.
	probeTimeout = 2 * time.Minute
)

func (s *Server) testSavedModel(r *request) error {
	model, secrets, err := r.workspace.ModelSecrets(r.ctx, r.id("model"))
	if err != nil {
		return err
	}
	return r.render(views.ModelTestResult(s.probe(r, model, secrets)))
}

// testModelForm tests what the form holds, without saving it.
func (s *Server) testModelForm(r *request) error {
	saved, err := r.editedModel()
	if err != nil {
		return err
	}
	form, err := r.bindModel(saved)
	var secrets eval.Secrets
	if err == nil {
		secrets, err = r.formSecrets(form)
	}
	if err != nil {
		return r.renderProblems(err, kit.ProblemList)
	}
	// Without its ID, the unsaved limits cannot touch the tasks that are using the saved model.
	form.ID = 0
	return r.render(views.ModelTestResult(s.probe(r, form.Model, secrets)))
}

// formSecrets returns the form's key, or else the saved one, provided that the base URL has not changed.
func (r *request) formSecrets(form views.ModelForm) (eval.Secrets, error) {
	if key := enteredKey(form); key != nil {
		return eval.Secrets{Key: *key}, nil
	}
	if !form.HasKey {
		return eval.Secrets{}, nil
	}
	saved, secrets, err := r.workspace.ModelSecrets(r.ctx, form.ID)
	if err == nil && saved.BaseURL != form.BaseURL {
		return eval.Secrets{}, eval.Invalid("key", "The base URL has changed, so enter the key again.")
	}
	return secrets, err
}

// probe makes one call: for an embedding if the request says ?as=embedding, else for a reply.
func (s *Server) probe(r *request, model eval.Model, secrets eval.Secrets) views.ModelTest {
	caller := &call.Caller{Impatient: true}
	defer caller.Release()
	ctx, cancel := context.WithTimeout(call.WithCaller(r.ctx, caller), probeTimeout)
	defer cancel()
	client := s.jobs.Runner.Pool().Client(model, func() (eval.Access, error) {
		return eval.Access{Secrets: secrets, Limits: model.Limits}, nil
	})
	test := views.ModelTest{Name: model.Name}
	var err error
	if r.QueryParam("as") == "embedding" {
		var vectors [][]float32
		if vectors, err = client.Embed(ctx, []string{probeQuestion}); err == nil {
			test.Dimensions = len(vectors[0])
		}
	} else {
		test.Reply, err = client.Chat(ctx, llm.Request{User: probeQuestion, Stream: true})
	}
	test.Ignored = client.Ignored()
	if err != nil {
		test.Failure = text.Of(err)
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			test.Failure = text.New("No answer came within two minutes. Check that the server is running and not overloaded.")
		}
	}
	return test
}

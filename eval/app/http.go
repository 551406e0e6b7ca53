package app

import (
	"context"
	"slices"
	"sync/atomic"

	"assay/eval"
	"assay/eval/llm"
)

var httpKind = kind{
	own:   func(spec eval.App) eval.App { return eval.App{HTTP: spec.HTTP} },
	check: checkHTTP,
	hasPassages: func(spec eval.App, inSet bool) bool {
		return spec.PassagesPath != "" || inSet && slices.Contains(httpVariables(spec), eval.VarPassages)
	},
	variables: httpVariables,
	build:     newService,
}

func httpVariables(spec eval.App) []string {
	return variablesIn(templatesOf(spec.HTTP), suppliedVariables(spec.HTTP)...)
}

// service calls the user's own HTTP service, once for each row.
type service struct {
	endpoint *llm.Endpoint
	request  *requestTemplate
	format   *format
	// answered is the last row that got an answer.
	answered atomic.Pointer[eval.Row]
}

func newService(spec eval.App, env Env) (Application, error) {
	request, problems := parseRequest(spec.HTTP, env.Header)
	return &service{
		endpoint: env.Pool.Service(spec, env.Access(spec)), request: request, format: newFormat(spec.HTTP),
	}, problems.Err()
}

func (s *service) Answer(ctx context.Context, row eval.Row) (eval.Output, error) {
	var output eval.Output
	doubted := false
	usage, err := s.endpoint.Do(ctx, llm.Call{
		Size: s.request.size(row),
		Try: func(a *llm.Attempt) (err error) {
			output, err = s.call(a, row, &doubted)
			return err
		},
		Probe: func(a *llm.Attempt) error {
			_, err := s.call(a, s.harmless(row), &doubted)
			return err
		},
		RowInURL: !s.request.url.Constant(),
	})
	if err != nil {
		return eval.Output{Usage: usage}, err
	}
	s.answered.Store(&row)
	output.Usage = usage
	return output, nil
}

// harmless returns a row that a working service should answer: one that it has answered, or else a greeting.
func (s *service) harmless(failed eval.Row) eval.Row {
	if answered := s.answered.Load(); answered != nil {
		return *answered
	}
	if i := failed.Header.Index(failed.Header.Roles.Query); i >= 0 {
		failed.Cells = slices.Clone(failed.Cells)
		failed.Cells[i] = "Hello"
	}
	return failed
}

func (s *service) call(a *llm.Attempt, row eval.Row, doubted *bool) (eval.Output, error) {
	var given []string
	if s.request.usesPassages {
		given = row.Passages()
	}
	request, err := s.request.build(a, row, given)
	if err != nil {
		return eval.Output{}, err
	}
	body, err := a.Send(request)
	if err != nil {
		return eval.Output{}, err
	}
	output, err := s.format.read(a, body, doubted)
	if s.format.PassagesPath == "" {
		output.Passages = given
	}
	return output, err
}

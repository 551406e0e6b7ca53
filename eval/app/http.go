package app

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"assay/eval"
	"assay/eval/call"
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
	endpoint *call.Endpoint
	request  *requestTemplate
	format   *format
	// answered is the last row that got an answer.
	answered atomic.Pointer[eval.Row]
	// previewed is the last reply of a trial or a test by hand.
	previewed atomic.Pointer[reply]
}

func newService(spec eval.App, env Env) (Application, error) {
	request, problems := parseRequest(spec.HTTP, env.Header)
	return &service{
		endpoint: env.Pool.Service(spec, env.Access(spec)), request: request, format: newFormat(spec.HTTP),
	}, problems.Err()
}

func (s *service) Answer(ctx context.Context, row eval.Row) (eval.Output, error) {
	var output eval.Output
	var held *heldReply
	continued := conversationOf(ctx)
	usage, err := s.endpoint.Do(ctx, call.Call{
		Size: s.request.size(row),
		Try: func(a *call.Attempt) (err error) {
			output, held, err = s.attempt(a, row, continued)
			return err
		},
		Probe: func(a *call.Attempt) error {
			_, _, err := s.attempt(a, s.probeRow(row), "")
			return err
		},
		RowInURL: !s.request.url.Constant(), Once: continued != "",
	})
	if err != nil {
		return eval.Output{Usage: usage}, err
	}
	s.answered.Store(&row)
	if held != nil {
		err = s.newHeld(*held)
	}
	output.Usage = usage
	return output, err
}

// probeRow returns a row that a working service should answer: one that it has answered, or else a greeting.
func (s *service) probeRow(failed eval.Row) eval.Row {
	if answered := s.answered.Load(); answered != nil {
		return *answered
	}
	if i := failed.Header.Index(failed.Header.Roles.Query); i >= 0 {
		failed.Cells = slices.Clone(failed.Cells)
		failed.Cells[i] = "Hello"
	}
	return failed
}

// attempt makes one attempt. It gives an output, or a reply to hold until the shape of the service's streams is known.
// continued is the ID of the conversation that the row goes on with, or "".
func (s *service) attempt(a *call.Attempt, row eval.Row, continued string) (output eval.Output, held *heldReply, err error) {
	var given []string
	var sources []eval.Source
	if s.request.usesPassages {
		given, sources = row.SourcedPassages()
	}
	d := s.request.dialogue
	c := s.request.fill(row, given)
	c.ConversationID = d.idFor(continued)
	body, kept := d.continueIn(s.request.body.render(c), c, continued != "")
	request, err := s.request.build(a, c, body)
	if err != nil {
		return output, nil, err
	}
	r := &reply{format: s.format, attempt: a}
	if s.format.toolCalls != "" {
		if history, _ := row.History(); len(history) > 0 {
			r.followUp = strings.TrimSpace(row.Query())
		}
	}
	if kept {
		r.output.ConversationID = c.ConversationID
	}
	if continued == "" && (kept || s.format.ConversationIDPath != "") {
		r.idPath = d.idPath
	}
	if a.Preview() {
		s.previewed.Store(r)
	}
	a.OnRefusal(func(_ int, body string) error { return s.format.preset.explainError(body) })
	response, err := a.Send(request)
	if err != nil {
		return output, nil, err
	}
	if err := r.read(response); err != nil {
		return output, nil, err
	}
	if s.format.PassagesPath == "" {
		r.output.Passages, r.output.Sources = given, sources
	}
	return r.finish()
}

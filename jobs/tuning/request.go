package tuning

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/report"
	"assay/eval/score"
	"assay/eval/text"
)

// Request is a changed judge, and what to do with it. What it leaves out is as in the task's own judge.
type Request struct {
	Kind   eval.TryKind `json:"kind"`
	Prompt string       `json:"prompt"`
	Model  string       `json:"model"`
	// Examples are outputs of the tuning half, to add to the prompt as worked examples.
	Examples []eval.OutputKey `json:"examples" form:"-"`
	// Proposer is the model that writes a proposal. It defaults to the judge's.
	Proposer string `json:"proposer"`
}

// Add stores the try that a request asks for, with the job that makes its calls, and returns its ID.
func (s *Session) Add(ctx context.Context, request Request) (int64, error) {
	try, err := s.prepare(ctx, request)
	if err != nil {
		return 0, err
	}
	return s.results.AddJudgeTry(ctx, try)
}

// prepare checks a request, and makes a try of it. It calls nothing.
func (s *Session) prepare(ctx context.Context, request Request) (eval.JudgeTry, error) {
	try := eval.JudgeTry{UserID: s.userID, Metric: s.Metric, Kind: request.Kind, Scorer: s.Judge, Status: eval.Running}
	if shortage := s.shortage(); shortage != nil {
		return try, eval.Conflict(shortage.Words())
	}
	if !s.HasPrompt() && (request.Prompt != "" || request.Examples != nil || request.Kind == eval.TryProposal) {
		return try, eval.Invalid("prompt", "This scorer has no prompt to change. Only its model can be.")
	}
	try.Scorer.Model = cmp.Or(request.Model, s.Judge.Model)
	// A form can add or drop white space at the ends, which must not make a new judge of an old one.
	if prompt := strings.TrimSpace(request.Prompt); prompt != "" && prompt != strings.TrimSpace(s.Judge.Prompt) {
		try.Scorer.Prompt = prompt
	}
	var err error
	if try.Scorer.Prompt, err = s.withExamples(ctx, try.Scorer.Prompt, request.Examples); err != nil {
		return try, err
	}
	if try.Frozen, err = s.freeze(ctx, try.Scorer); err != nil {
		return try, err
	}
	switch request.Kind {
	case eval.TryDraft:
		try.Status, try.Fingerprint = eval.Draft, eval.Fingerprint(s.userID)
	case eval.TryProposal:
		err = s.prepareProposal(ctx, &try, cmp.Or(request.Proposer, try.Scorer.Model))
	case eval.TryTuning, eval.TryHeldBack:
		var labels []report.Label
		labels, err = report.WithoutExamples(ctx, s.Task.Frozen, s.results, s.halves.of(try.Kind), s.Judge.Prompt, try.Scorer.Prompt)
		try.Fingerprint, try.Outputs = eval.Task{Frozen: try.Frozen}.ScoresFingerprint(s.Judge.Name), keysOf(labels)
		if s.isOwn(try) {
			try.Status = eval.Succeeded
		}
	default:
		err = eval.Invalid("kind", "Choose the kind of try: %s.",
			text.Or([]eval.TryKind{eval.TryTuning, eval.TryHeldBack, eval.TryProposal, eval.TryDraft}))
	}
	return try, err
}

// freeze checks a judge as a re-score of the task would.
func (s *Session) freeze(ctx context.Context, judge eval.Scorer) (*eval.Frozen, error) {
	spec := s.subject.spec(judge)
	spec.Name, spec.ReferenceList = s.Task.Name, s.Task.Frozen.ReferenceList
	frozen, problems := plan.Outline(ctx, spec, s.catalog)
	for i := range problems {
		problems[i].Field = strings.TrimPrefix(strings.TrimPrefix(problems[i].Field, "scorers[0]."), "compare.judge.")
	}
	if column := s.Task.Frozen.Labels[s.Metric]; column != "" && slices.Contains(frozen.Header().ColumnsIn(judge.Prompt), column) {
		problems.Add("prompt", "{{%s}} holds people's labels, so the judge would only have to copy them. Take it out.", column)
	}
	return frozen, problems.Err()
}

func (s *Session) withExamples(ctx context.Context, prompt string, examples []eval.OutputKey) (string, error) {
	for _, key := range examples {
		i := slices.IndexFunc(s.halves.tuning, func(label report.Label) bool { return label.OutputKey == key })
		if i < 0 || s.withheld[key.Position] {
			return "", eval.Invalid("", "Only a labelled output of the tuning half can be a worked example. "+
				"Choose one of the disagreements that are listed.")
		}
		labelled, _, err := s.read(ctx, s.halves.tuning[i])
		if err == nil {
			prompt, err = score.AddExample(prompt, labelled)
		}
		if err != nil {
			return "", err
		}
	}
	return prompt, nil
}

// proposalCases is the most disagreements that a model is shown, so that they fit its context.
const proposalCases = 12

func (s *Session) prepareProposal(ctx context.Context, try *eval.JudgeTry, proposer string) (err error) {
	if !slices.Contains(s.Models(), proposer) {
		return eval.Invalid("proposer", "There is no model named “%s”.", proposer)
	}
	proposing := try.Scorer
	proposing.Model = proposer
	if try.Frozen, err = s.freeze(ctx, proposing); err != nil {
		return err
	}
	cases, err := s.proposalCases(ctx, s.tuningTry(try.Scorer.Prompt, try.Scorer.Model))
	if err != nil {
		return err
	} else if cases == nil {
		return eval.Invalid("proposer", "There is no disagreement to learn from.")
	}
	try.Request = score.ProposalRequest(try.Scorer.Prompt, cases)
	try.Fingerprint = eval.Fingerprint(try.Frozen.Models[proposer].Fingerprint(nil), try.Scorer.Prompt, try.Request)
	return nil
}

// proposalCases takes first the disagreements on which people wrote a note.
func (s *Session) proposalCases(ctx context.Context, from eval.JudgeTry) (cases []score.Disagreement, err error) {
	labels, err := s.disagreeing(ctx, from)
	slices.SortStableFunc(labels, func(a, b report.Label) int { return min(len(s.notes(b)), 1) - min(len(s.notes(a)), 1) })
	for _, label := range labels {
		d, labelled, err := s.disagreement(ctx, from, label)
		if err != nil {
			return nil, err
		}
		if !d.Judge.IsZero() {
			cases = append(cases, score.Disagreement{Labelled: labelled, Verdict: d.verdict, Reason: d.Reason.String()})
		}
		if len(cases) == proposalCases {
			break
		}
	}
	return cases, err
}

package run

import (
	"slices"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/score"
	"assay/eval/text"
)

// replyPart is something beside the answer that a service may leave out of a reply when it has none.
type replyPart struct {
	// expectedOf reports whether an application is a service that has a path for the part.
	expectedOf func(eval.App) bool
	// shownBy reports whether an output proves that its service sends the part.
	shownBy func(*eval.Output) bool
	// readBy and usedIn report whether a scorer, or the pairwise judge's prompt, needs the part.
	readBy func(eval.Scorer) bool
	usedIn func(prompts ...string) bool
	// step marks a verdict whose output was made while its service did not send the part. Steps outlast a retry,
	// so the output does not pass for one that had none if the service has begun to send it by then.
	step string
	// stopped is why a task halts early, and unavailable is a scorer's error.
	stopped, unavailable func(eval.App) error
	// check, if not nil, finds a fault in a part that was sent.
	check func(eval.App, *eval.Output) error
}

var replyParts = []replyPart{passagesPart, callsPart}

var passagesPart = replyPart{
	expectedOf: app.ReportsPassages,
	shownBy:    func(output *eval.Output) bool { return len(output.Passages) > 0 },
	readBy:     score.ReadsPassages, usedIn: score.UsePassages,
	step: "passages_unavailable",
	stopped: func(spec eval.App) error {
		return text.Errorf("The passages are unavailable: the application sent none for its first %d "+
			"rows, so the task stopped and kept none of those outputs. %s If it truly finds nothing for them, resume the task.",
			maxFirstFailures, app.PassagesAdvice(spec))
	},
	unavailable: func(spec eval.App) error {
		return text.Errorf("The passages are unavailable: the application had sent none for any row, so nothing shows "+
			"what it retrieved. %s Then start a new task.", app.PassagesAdvice(spec))
	},
	check: func(spec eval.App, output *eval.Output) error { return app.CheckPassages(spec, output.Passages) },
}

var callsPart = replyPart{
	expectedOf: func(spec eval.App) bool { return spec.ToolCallsPath != "" },
	shownBy:    func(output *eval.Output) bool { return output.HasCallsPath || len(output.ToolCalls) > 0 },
	readBy:     score.ReadsCalls, usedIn: score.UseCalls,
	step: "calls_unavailable",
	stopped: func(spec eval.App) error {
		return text.Errorf("The tool calls are unavailable: the application's first %d replies had nothing at %q, so the task "+
			"stopped and kept none of those outputs. Use Try it on a question that needs a tool, and check the tool calls path "+
			"(tool_calls_path). If it truly makes no call for those rows, resume the task.", maxFirstFailures, spec.ToolCallsPath)
	},
	unavailable: func(spec eval.App) error {
		return text.Errorf("The tool calls are unavailable: no reply had anything at %q, so nothing shows whether the "+
			"application made a call. Use Try it on a question that needs a tool, and check the tool calls path "+
			"(tool_calls_path). If the path is right, include that question among the rows. Then start a new task.", spec.ToolCallsPath)
	},
}

// mayLeaveOutParts reports whether an application's outputs can depend on one another for evidence.
func mayLeaveOutParts(spec eval.App) bool {
	return slices.ContainsFunc(replyParts, func(part replyPart) bool { return part.expectedOf(spec) })
}

// lacksEvidence reports whether an output may be from a time when its service did not send some part. Reused, it
// would pass for a retrieval miss, or for one that made no call.
func lacksEvidence(spec eval.App, result eval.Result) bool {
	return slices.ContainsFunc(replyParts, func(part replyPart) bool {
		if !part.expectedOf(spec) {
			return false
		}
		for _, verdict := range result.Verdicts {
			if _, marked := verdict.Steps[part.step]; marked {
				return true
			}
		}
		return !result.Done && !part.shownBy(result.Output)
	})
}

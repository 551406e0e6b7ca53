package web_test

import (
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
	"assay/eval/text"
	"assay/static"
	"assay/store"
	"assay/store/storetest"
	"assay/web/webtest"
)

// fixtures gives each path parameter a real value in a world. A record's name and text hold the world's mark.
var fixtures map[string]func(w *world) any

func init() {
	fixtures = map[string]func(w *world) any{
		"workspace":       func(w *world) any { return w.ID },
		"*":               func(*world) any { return strings.TrimPrefix(static.URL("app.css"), static.Prefix) },
		"setup_code":      func(*world) any { return "spent" },
		"invitation_code": func(w *world) any { return must(w.Invite(w.t.Context(), w.admin.User.ID, store.Analyst, w.mark)) },
		"reset_code":      (*world).resetCode,
		"member":          func(w *world) any { return w.member(store.Annotator).User.ID },
		"invitation": func(w *world) any {
			w.value("invitation_code")
			return must(w.Invitations(w.t.Context()))[0].ID
		},
		"sign_in_code": func(w *world) any { return must(w.site.DB.IssueSignInLink(w.t.Context(), w.id("member"))) },
		"admission": func(w *world) any {
			webtest.Check(w.t, w.SaveAdmission(w.t.Context(), store.Admission{Kind: store.ByGroup, Value: w.mark, Role: store.Viewer}))
			return must(w.Admissions(w.t.Context()))[0].ID
		},
		"upload": func(w *world) any {
			return must(w.site.Jobs.Imports.Stage(w.Workspace, w.mark+".csv", strings.NewReader("query\n"+w.mark))).ID
		},
		"template": func(w *world) any {
			return must(w.CreateJudgeTemplate(w.t.Context(), eval.JudgeTemplate{Name: w.mark, Title: text.Verbatim(w.mark), Prompt: w.mark}))
		},
		"token": func(w *world) any {
			must(w.CreateToken(w.t.Context(), w.admin.User.ID, w.mark))
			return must(w.Tokens(w.t.Context(), 0))[0].ID
		},
		"model": func(w *world) any {
			return must(w.SaveModel(w.t.Context(), w.provider.Model(w.mark), new(eval.Secret("key-"+w.mark))))
		},
		"set": func(w *world) any {
			return w.site.ImportSet(w.t, w.Workspace, w.mark, "query,reference,output\n"+w.mark+",yes,yes\nsecond,yes,no\n").ID
		},
		"application": func(w *world) any {
			w.value("model")
			app := eval.App{Name: w.mark, Kind: eval.AppPrompt, Model: w.mark, Prompt: "{{query}}"}
			return must(w.SaveApplication(w.t.Context(), app, nil))
		},
		"base": func(w *world) any { return must(w.SaveKnowledgeBase(w.t.Context(), eval.KnowledgeBase{Name: w.mark})) },
		"document": func(w *world) any {
			return must(w.SaveDocument(w.t.Context(), w.id("base"), 0, knowledge.Document{Name: w.mark, Text: w.mark}))
		},
		"export": func(w *world) any {
			id := must(w.site.Jobs.Exports.Request(w.t.Context(), w.Workspace, w.id("task"), w.admin.User.ID, eval.CSV))
			return must(w.site.Jobs.Exports.Wait(w.t.Context(), w.Workspace, id)).ID
		},
		"writing":  (*world).writing,
		"question": func(*world) any { return 1 },
		"schedule": func(w *world) any {
			paused := eval.Schedule{Timing: eval.Timing{Every: eval.Daily, At: "06:00", Zone: "UTC"}, Paused: true}
			return must(w.id("task"), w.SaveSchedule(w.t.Context(), w.id("task"), paused))
		},
		"webhook": func(w *world) any {
			access := eval.WebhookAccess{URL: eval.Secret(w.site.URL + "/healthz")}
			return must(w.SaveWebhook(w.t.Context(), eval.Webhook{Name: w.mark, Kind: "slack"}, access))
		},
		"link": func(w *world) any {
			id, _ := w.reportLink()
			return id
		},
		"share_code": func(w *world) any {
			_, code := w.reportLink()
			return code
		},
		"position": func(*world) any { return 0 },
		"item":     func(*world) any { return 0 },
		"queue": func(w *world) any {
			return must(must(w.TaskResults(w.t.Context(), w.id("task"))).CreateQueue(w.t.Context(), "same", 2, 1)).ID
		},
		"task": func(w *world) any {
			w.value("set")
			return w.site.RunTask(w.t, w.Workspace, eval.Spec{
				Name: w.mark, Sets: []string{w.mark}, App: eval.App{Kind: eval.AppRecorded},
				Scorers: []eval.Scorer{{Name: "same", Kind: "rule", Rules: []eval.Rule{{Op: "equals", Value: "{{reference}}"}}}},
			}).ID
		},
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// world is a workspace of its own, whose records are made as they are asked for.
type world struct {
	store.Workspace
	*stage
	t     *testing.T
	admin *webtest.Client
	// mark is a word found in no other world.
	mark   string
	values map[string]any
}

func (s *stage) newWorld(t *testing.T) *world {
	w := &world{stage: s, t: t, mark: "mark" + strings.ToLower(rand.Text()), values: map[string]any{}}
	w.Workspace = must(s.site.DB.CreateWorkspace(t.Context(), w.mark, s.founder.User.ID))
	w.admin = w.member(store.Admin)
	return w
}

func (w *world) member(role store.Role) *webtest.Client {
	return w.site.Member(w.Workspace, w.mark+rand.Text(), role).For(w.t)
}

// value returns the world's one record for a path parameter.
func (w *world) value(param string) any {
	if w.values[param] == nil {
		if fixtures[param] == nil {
			w.t.Fatalf("the path parameter %q needs a line in fixtures", param)
		}
		w.values[param] = fixtures[param](w)
	}
	return w.values[param]
}

func (w *world) id(param string) int64 { return w.value(param).(int64) }

// isRecord reports whether a parameter is a record's id, and not a place in one or a code that anyone may hold.
func (w *world) isRecord(param string) bool {
	_, numbered := w.value(param).(int64)
	return numbered || param == "upload"
}

var pathParam = regexp.MustCompile(`:\w+|\*`)

// fill puts the world's records in a route's path.
func (w *world) fill(path string) string {
	path = strings.Replace(path, "/help/*", "/help/docs/README.md", 1) // any other * is a static file
	return pathParam.ReplaceAllStringFunc(path, func(param string) string {
		return fmt.Sprint(w.value(strings.TrimPrefix(param, ":")))
	})
}

func (w *world) resetCode() any {
	_, code, err := w.IssueReset(w.t.Context(), w.admin.User.ID, w.id("member"))
	return must(code, err)
}

func (w *world) reportLink() (id int64, code string) {
	results := must(w.TaskResults(w.t.Context(), w.id("task")))
	link, code, err := results.CreateReportLink(w.t.Context(), w.admin.User.ID, store.LinkTerms{Note: w.mark, Days: 1})
	return must(link.ID, err), code
}

// writing has failed for want of a model, so it changes nothing while a test watches the workspace.
func (w *world) writing() any { return w.writingBy(eval.Model{}) }

func (w *world) writingBy(writer eval.Model) any {
	ctx := w.t.Context()
	request := eval.WritingRequest{Name: w.mark, Model: writer.Name, Count: 1}
	id := must(w.site.Jobs.StartWriting(ctx, w.Workspace, eval.Writing{BaseID: w.id("base"), Writer: writer, WritingRequest: request}))
	storetest.AwaitWriting(w.t, w.site.DB, id)
	webtest.Check(w.t, w.SaveWriting(id, store.WritingChange{Questions: []eval.WrittenQuestion{{
		Number: 1, Kind: eval.QuestionFact, State: eval.QuestionNew, Query: w.mark, Passages: []eval.QuotedPassage{{Text: w.mark}},
	}}}))
	return id
}

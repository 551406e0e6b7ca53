package web_test

import (
	"slices"
	"strings"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

// The rules that name no one role.
const (
	anyone  store.Role = "anyone"
	account store.Role = "any account"
	member  store.Role = "any member"
)

// admitted says, apart from store.Role, which roles each rule lets in. Every other role must be refused.
var admitted = map[store.Role][]store.Role{
	account:         store.Roles,
	member:          store.Roles,
	store.Viewer:    {store.Viewer, store.Analyst, store.Admin},
	store.Annotator: {store.Annotator, store.Analyst, store.Admin},
	store.Analyst:   {store.Analyst, store.Admin},
	store.Admin:     {store.Admin},
}

// rules says, apart from the route table, who may use what: each route by name, under the least role that may.
// W stands for /w/:workspace, and A for /api/v1. A task's owner may write its guidelines too, but the walk has none.
var rules = map[store.Role]string{
	anyone: `
		GET /healthz
		GET /static/*
		GET /help
		GET /help/*
		POST /language
		GET,POST /setup/:setup_code
		GET,POST /sign-in
		POST /sign-in/renew
		POST /sign-out
		GET,POST /sign-in/once/:sign_in_code
		GET /sign-in/sso
		GET /sign-in/sso/callback
		GET,POST /sign-in/join
		GET,POST /invitation/:invitation_code
		GET,POST /reset/:reset_code
		GET /shared/:share_code
		GET A/openapi.yaml`,
	account: `
		GET /
		GET /sign-in/check
		GET,POST /password
		POST /password/link
		POST /password/unlink`,
	member: `
		GET W
		GET,POST W/tokens
		POST W/tokens/:token/revoke
		GET W/tasks
		GET W/tasks/:task/header
		GET W/tasks/:task/rows
		GET W/tasks/:task/rows/figures
		GET W/tasks/:task/rows/tags
		GET W/tasks/:task/rows/values
		POST W/tasks/:task/rows/search
		GET W/tasks/:task/rows/:position
		GET W/tasks/:task/rows/:position/next
		GET W/tasks/:task/rows/:position/details
		GET W/tasks/:task/rows/:position/history
		GET A/tasks
		GET A/tasks/:task
		GET A/tasks/:task/results`,
	store.Viewer: `
		GET W/tasks/:task
		GET W/compare
		POST W/tasks/:task/exports
		GET W/exports/:export
		GET W/notifications
		POST W/notifications/read
		GET A/tasks/:task/summary
		GET A/tasks/:task/export`,
	store.Annotator: `
		POST W/tasks/:task/rows/:position/annotation
		POST W/tasks/:task/rows/:position/theme
		POST A/tasks/:task/rows/:position/theme
		GET W/tasks/:task/reviews
		GET W/tasks/:task/reviews/:queue
		GET,POST W/tasks/:task/reviews/:queue/:item
		POST A/tasks/:task/annotations`,
	store.Analyst: `
		POST W/sample
		GET W/models
		POST W/models/:model/test
		GET W/sets
		GET,POST W/sets/new
		GET W/sets/template
		GET,POST W/sets/uploads/:upload
		POST W/sets/uploads/:upload/import
		POST W/sets/uploads/:upload/cancel
		POST W/sets/uploads/:upload/discard
		GET W/sets/:set
		GET W/sets/:set/row
		GET W/sets/:set/download
		POST W/sets/:set/delete
		GET,POST W/sets/empty
		GET W/sets/:set/rows
		POST W/sets/:set/edit
		POST W/sets/:set/paste
		POST W/sets/:set/rebase
		GET,POST W/sets/:set/settings
		GET W/sets/:set/versions
		POST W/sets/:set/restore
		GET,POST W/sets/:set/file
		GET,POST W/sets/:set/file/:upload
		POST W/sets/:set/file/:upload/save
		GET,POST W/tasks/:task/rows/:position/reference
		GET,POST W/tasks/:task/rows/:position/set
		GET W/applications
		GET,POST W/applications/new
		POST W/applications/new/try
		GET W/applications/:application
		POST W/applications/:application/try
		GET,POST W/applications/:application/edit
		POST W/applications/:application/edit/try
		POST W/applications/:application/delete
		POST W/knowledge/start
		GET,POST W/knowledge/:base/questions
		POST W/knowledge/:base/questions/cost
		GET W/questions/:writing
		POST W/questions/:writing/stop
		POST W/questions/:writing/resume
		POST W/questions/:writing/review/:question
		POST W/questions/:writing/evaluate
		POST W/questions/:writing/delete
		GET,POST A/knowledge-bases/:base/writings
		POST A/knowledge-bases/:base/writings/cost
		GET,DELETE A/writings/:writing
		POST A/writings/:writing/stop
		POST A/writings/:writing/resume
		POST A/writings/:writing/questions/:question
		GET W/knowledge
		GET,POST W/knowledge/new
		GET W/knowledge/:base
		GET,POST W/knowledge/:base/settings
		POST W/knowledge/:base/delete
		POST W/knowledge/:base/search
		POST W/knowledge/:base/upload
		GET W/knowledge/:base/reading
		POST W/knowledge/:base/reading/stop
		POST W/knowledge/:base/reading/dismiss
		GET,POST W/knowledge/:base/documents/new
		GET W/knowledge/:base/documents/:document
		GET,POST W/knowledge/:base/documents/:document/edit
		POST W/knowledge/:base/documents/:document/delete
		GET,POST W/tasks/new
		GET W/tasks/:task/edit
		GET,POST W/tasks/new/try
		POST W/tasks/new/draft
		POST W/tasks/new/start
		GET,POST W/templates
		POST W/templates/:template/delete
		POST W/tasks/:task/start
		POST W/tasks/:task/suspend
		POST W/tasks/:task/resume
		POST W/tasks/:task/retry
		GET,POST W/tasks/:task/continue
		GET,POST W/tasks/:task/again
		GET W/tasks/:task/part
		GET W/tasks/:task/losses
		POST W/tasks/:task/delete
		POST W/tasks/:task/breakdown
		POST W/tasks/:task/pin
		POST W/tasks/:task/unpin
		GET W/tasks/:task/schedule
		GET,POST W/tasks/:task/schedule/edit
		GET W/schedules
		GET W/schedules/:schedule
		POST W/schedules/:schedule/run
		POST W/schedules/:schedule/pause
		POST W/schedules/:schedule/resume
		POST W/schedules/:schedule/accept
		POST W/schedules/:schedule/delete
		PUT A/tasks/:task/schedule
		GET A/schedules
		GET,DELETE A/schedules/:schedule
		POST A/schedules/:schedule/run
		POST A/schedules/:schedule/accept
		GET A/webhooks
		GET,POST W/tasks/:task/links
		POST W/tasks/:task/links/:link/revoke
		GET,POST A/tasks/:task/links
		DELETE A/tasks/:task/links/:link
		GET,POST W/tasks/:task/themes
		POST W/tasks/:task/themes/stop
		POST W/tasks/:task/themes/rename
		POST W/tasks/:task/themes/delete
		GET,POST,DELETE A/tasks/:task/themes
		POST A/tasks/:task/themes/stop
		POST A/tasks/:task/themes/rename
		GET W/applications/:application/trend
		GET,POST W/tasks/:task/rows/set
		POST W/tasks/:task/reviews
		POST W/tasks/:task/reviews/leave
		POST W/tasks/:task/reviews/:queue/close
		POST W/tasks/:task/reviews/:queue/delete
		GET,POST W/tasks/:task/check
		GET,POST W/tasks/new/check
		GET,POST A/tasks/:task/judge-checks
		GET,POST A/try/judge-checks
		GET W/tasks/:task/judge
		POST W/tasks/:task/judge/cost
		POST W/tasks/:task/judge/tries
		POST W/tasks/:task/judge/stop
		POST W/tasks/:task/judge/template
		GET A/tasks/:task/judge
		POST A/tasks/:task/judge/cost
		POST A/tasks/:task/judge/tries
		POST A/tasks/:task/judge/stop
		POST A/tasks/:task/judge/template
		GET,POST A/tasks/:task/reviews
		POST A/tasks/:task/reviews/:queue/close
		GET A/models
		GET,POST A/applications
		GET,POST A/knowledge-bases
		GET,POST A/knowledge-bases/:base/documents
		GET,DELETE A/knowledge-bases/:base/documents/:document
		GET,DELETE A/knowledge-bases/:base/reading
		GET,POST A/sets
		GET,PATCH,DELETE A/sets/:set
		GET A/sets/:set/rows
		GET A/sets/:set/versions
		GET A/sets/:set/download
		POST A/sets/:set/restore
		POST A/sets/:set/file
		POST A/tasks/:task/rows/:position/reference
		POST A/tasks/:task/rows/:position/set
		POST A/earlier-results
		POST A/check
		GET,POST A/try
		POST A/tasks
		PUT,DELETE A/tasks/:task
		POST A/tasks/:task/start
		POST A/tasks/:task/suspend
		GET A/tasks/:task/changes
		POST A/tasks/:task/resume
		POST A/tasks/:task/retry
		POST A/tasks/:task/copy
		POST A/tasks/:task/rescore
		GET,POST A/tasks/:task/again
		POST A/tasks/:task/pin
		POST A/tasks/:task/unpin`,
	store.Admin: `
		GET,POST W/people
		POST W/people/:member/role
		POST W/people/:member/reset
		POST W/people/:member/disable
		POST W/people/:member/enable
		POST W/people/:member/remove
		POST W/admissions
		POST W/admissions/:admission/delete
		POST W/invitations
		POST W/invitations/:invitation/revoke
		GET,POST W/settings
		POST W/delete
		GET,POST W/workspaces/new
		GET W/webhooks
		GET,POST W/webhooks/new
		GET,POST W/webhooks/:webhook
		POST W/webhooks/:webhook/test
		POST W/webhooks/:webhook/delete
		POST A/webhooks
		PUT,DELETE A/webhooks/:webhook
		POST A/webhooks/:webhook/test
		GET,POST W/models/new
		POST W/models/new/try
		GET,POST W/models/:model
		POST W/models/:model/try
		POST W/models/:model/delete
		GET,POST W/tasks/:task/guidelines`,
}

// ruledRoutes returns the rules by "METHOD /path".
func ruledRoutes() map[string]store.Role {
	least, whole := map[string]store.Role{}, strings.NewReplacer("W", "/w/:workspace", "A", "/api/v1")
	for role, lines := range rules {
		for line := range strings.Lines(strings.TrimSpace(lines)) {
			methods, path, _ := strings.Cut(strings.TrimSpace(line), " ")
			for method := range strings.SplitSeq(methods, ",") {
				least[method+" "+whole.Replace(path)] = role
			}
		}
	}
	return least
}

func TestEveryRuleHasItsRoute(t *testing.T) {
	t.Parallel()
	registered := webtest.New(t).Server.RegisteredRoutes()
	for route := range ruledRoutes() {
		if !slices.Contains(registered, route) {
			t.Errorf("the rule for %s names no route", route)
		}
	}
}

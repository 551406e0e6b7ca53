package web_test

import (
	"regexp"
	"strings"

	"assay/store"
)

// The two kinds of visitor who have no role in a workspace.
const (
	anyone  store.Role = "anyone"
	account store.Role = "any account"
)

// rules says, apart from the route table, who may use what. The first pattern that matches the whole of
// "METHOD /path" decides. W stands for /w/:workspace, and A for /api/v1.
var rules = []struct {
	pattern string
	least   store.Role
}{
	{`GET /(healthz|static/\*)`, anyone},
	{`\w+ /(sign-in|sign-in/renew|sign-out|(setup|invitation|reset)/:\w+)`, anyone},
	{`\w+ /(|password|sign-in/check)`, account},
	{`GET W`, store.Annotator},
	{`\w+ W/tokens.*`, store.Annotator},
	{`\w+ W/(people|invitations|settings|delete|workspaces).*`, store.Admin},

	{`GET W/models|POST W/models/:model/test`, store.Analyst},
	{`\w+ W/models/.*`, store.Admin},

	{`\w+ W/(sets|applications|knowledge|templates).*`, store.Analyst},

	{`GET W/tasks(/:task/header)?`, store.Annotator},
	{`\w+ W/tasks/:task/rows/set|POST W/tasks/:task/reviews(/:queue/delete)?`, store.Analyst},
	{`\w+ W/tasks/:task/(rows|reviews).*`, store.Annotator},
	// Or the task's owner, who is none of the walk's members.
	{`\w+ W/tasks/:task/guidelines`, store.Admin},
	{`\w+ W/tasks/.*`, store.Analyst},
	{`GET W/compare`, store.Analyst},
	{`\w+ W/(exports|notifications).*`, store.Analyst},

	{`GET A/openapi.yaml`, anyone},
	{`GET A/tasks(/:task(/results)?)?|POST A/tasks/:task/annotations`, store.Annotator},
	{`\w+ A/.*`, store.Analyst},
}

// ruleFor returns who may use a route, or false if no rule says.
func ruleFor(route string) (store.Role, bool) {
	short := strings.NewReplacer("/w/:workspace", "W", "/api/v1", "A").Replace(route)
	for _, rule := range rules {
		if regexp.MustCompile(`^(` + rule.pattern + `)$`).MatchString(short) {
			return rule.least, true
		}
	}
	return "", false
}

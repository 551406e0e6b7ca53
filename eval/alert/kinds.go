// Package alert sends a message to a chat service's webhook, or as signed JSON, and tells whether it arrived.
package alert

import (
	"net/url"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// Signing says whether a kind of webhook takes a secret to sign with.
type Signing int

// The ways to sign.
const (
	Unsigned Signing = iota
	MaySign
	MustSign
)

// Kind is a service that takes alerts.
type Kind struct {
	Name    string
	Title   text.Message
	Signing Signing
	// body returns what to post as JSON. It may add to the request's query.
	body func(*request) any
	// accepted reports whether a reply with a 2xx status says that the message arrived. Several services report
	// their errors under status 200, so each lists what success looks like.
	accepted func(status int, reply string) bool
}

// JSON is the name of the kind for users' own programs.
const JSON = "json"

// Kinds lists the services.
var Kinds = []Kind{
	{"slack", text.New("Slack"), Unsigned, slackBody, slackAccepted},
	{"teams", text.New("Microsoft Teams"), Unsigned, teamsBody, teamsAccepted},
	{"discord", text.New("Discord"), Unsigned, discordBody, discordAccepted},
	{"feishu", text.New("Feishu or Lark"), MaySign, feishuBody, zeroIn("code")},
	{"dingtalk", text.New("DingTalk"), MaySign, dingTalkBody, zeroIn("errcode")},
	{"wecom", text.New("WeCom"), Unsigned, weComBody, zeroIn("errcode")},
	{JSON, text.New("Signed JSON"), MustSign, jsonBody, jsonAccepted},
}

// KindNamed returns one of Kinds, and reports whether there is one of that name.
func KindNamed(name string) (Kind, bool) {
	i := slices.IndexFunc(Kinds, func(k Kind) bool { return k.Name == name })
	if i < 0 {
		return Kind{}, false
	}
	return Kinds[i], true
}

const maxURLBytes = 4096

// Check reports what is wrong with a webhook, as eval.Problems. No message repeats a secret.
func Check(hook eval.Webhook, access eval.WebhookAccess) error {
	problems := eval.ProblemsIn(eval.CheckName(hook.Name))
	address := string(access.URL)
	if u, err := url.Parse(address); err == nil && (strings.Contains(u.RawQuery, " ") || len(address) > maxURLBytes) {
		problems.Add("url", "Paste the URL alone. It can have no spaces, and at most %d characters.", text.Count(maxURLBytes))
	} else {
		// The rest of the URL is meant to hold a credential.
		problems.Nest("url", call.CheckURL(eval.Origin(address)))
	}
	switch kind, ok := KindNamed(hook.Kind); {
	case !ok:
		var names []string
		for _, k := range Kinds {
			names = append(names, k.Name)
		}
		problems.Add("kind", "The service must be %s.", text.Or(names))
	case kind.Signing == Unsigned && access.Secret != "":
		problems.Add("secret", "Messages to %s are not signed. Leave the secret empty.", kind.Title)
	case kind.Signing == MustSign && access.Secret == "":
		problems.Add("secret", "Enter a long random secret, with which your program can check each message.")
	case kind.Name == JSON:
		if _, ok := jsonKey(string(access.Secret)); !ok {
			problems.Add("secret", "A secret that begins with whsec_ must go on in base64.")
		}
	}
	return problems.Err()
}

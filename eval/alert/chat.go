package alert

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"assay/eval"
)

type object = map[string]any

// noMention is an @ with an invisible character after it. Mattermost and others that take these formats read @all in
// plain text as a mention.
const noMention = "@\u2060"

// Names and errors come from users and their services. These keep them from becoming mentions, links or formatting.
var (
	forSlack   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", noMention)
	forDiscord = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`,
		"[", `\[`, "<", `\<`, ">", `\>`, "#", `\#`, "@", noMention)
	// Feishu and WeCom read tags such as <at> in plain text, and have no way to escape them.
	withoutTags = strings.NewReplacer("<", "‹", ">", "›", "](", "] (", "@", noMention)
)

// maxTextBytes suits the strictest services: Discord takes 2,000 characters, and WeCom 2,048 bytes.
const maxTextBytes = 2000

// plainText returns the whole message, with the verdict cut as far as it takes for the link to fit.
func (r *request) plainText(escape *strings.Replacer) string {
	words := eval.Shorten(r.heading+"\n"+r.verdict, maxTextBytes)
	for len(escape.Replace(words))+len(r.link) >= maxTextBytes && len(words) > 100 {
		words = eval.Shorten(words, utf8.RuneCountInString(words)*9/10)
	}
	return escape.Replace(words) + "\n" + r.link
}

func slackBody(r *request) any { return object{"text": r.plainText(forSlack), "mrkdwn": false} }

func slackAccepted(_ int, reply string) bool { return reply == "ok" }

// teamsBody puts users' words in text runs, because a TextBlock would read them as Markdown.
func teamsBody(r *request) any {
	plain := func(words string) object {
		return object{"type": "RichTextBlock", "inlines": []object{{"type": "TextRun", "text": words}}}
	}
	card := object{"type": "AdaptiveCard", "version": "1.4", "body": []object{
		plain(r.heading), plain(eval.Shorten(r.verdict, maxTextBytes)),
		{"type": "TextBlock", "text": "[" + r.link + "](" + r.link + ")", "wrap": true},
	}}
	return object{"type": "message", "attachments": []object{
		{"contentType": "application/vnd.microsoft.card.adaptive", "content": card},
	}}
}

// teamsAccepted takes a workflow's 202, and an old connector's "1".
func teamsAccepted(status int, reply string) bool {
	return status == http.StatusAccepted || reply == "" || reply == "1"
}

func discordBody(r *request) any {
	r.setQuery("wait", "true") // or a message that is not saved gives no error
	return object{"content": r.plainText(forDiscord), "allowed_mentions": object{"parse": []string{}}}
}

func discordAccepted(status int, reply string) bool {
	return status == http.StatusNoContent || gjson.Get(reply, "id").Exists()
}

func feishuBody(r *request) any {
	body := object{"msg_type": "text", "content": object{"text": r.plainText(withoutTags)}}
	if r.secret != "" {
		seconds := strconv.FormatInt(r.now.Unix(), 10)
		body["timestamp"], body["sign"] = seconds, sign(seconds+"\n"+r.secret, "")
	}
	return body
}

func dingTalkBody(r *request) any {
	if r.secret != "" {
		milliseconds := strconv.FormatInt(r.now.UnixMilli(), 10)
		r.setQuery("timestamp", milliseconds)
		r.setQuery("sign", sign(r.secret, milliseconds+"\n"+r.secret))
	}
	return weComBody(r)
}

func weComBody(r *request) any {
	return object{"msgtype": "text", "text": object{"content": r.plainText(withoutTags)}}
}

// zeroIn accepts a JSON reply that has the number 0 under a key.
func zeroIn(key string) func(int, string) bool {
	return func(_ int, reply string) bool { return gjson.Get(reply, key).Raw == "0" }
}

// sign returns an HMAC-SHA256 in base64.
func sign(key, message string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(mac.Sum(nil))
}

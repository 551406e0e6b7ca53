// Package alerttest imitates, on a loopback port, the services that take alerts. Like them, an imitation checks the
// signature and the size of each message, and refuses in its own way.
package alerttest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// Token is the secret part of an imitation's URL, and Key what it checks signatures with.
const (
	Token = "token-of-the-hook"
	Key   = "key-of-the-signature"
)

// Message is what a service has received. Text is what its readers would see.
type Message struct {
	Text, Body string
	Header     http.Header
}

// Service is one imitation. It stops with the test.
type Service struct {
	// Access has the URL, and the secret if the service checks signatures.
	Access eval.WebhookAccess
	// Taken has each message that the service took, and Refused each other one.
	Taken, Refused chan Message
	// Busy makes it refuse every message.
	Busy atomic.Bool
}

type reply struct {
	status int
	body   string
}

type behaviour struct {
	textPath       string
	signed         bool
	valid          func(r *http.Request, body, text string) bool
	taken, refused reply
}

var behaviours = map[string]behaviour{
	"slack": {
		textPath: "text", taken: reply{200, "ok"}, refused: reply{400, "invalid_payload"},
		valid: func(*http.Request, string, string) bool { return true },
	},
	"teams": {
		textPath: "attachments.0.content.body.#.[inlines.0.text,text].0", taken: reply{202, ""},
		refused: reply{200, "Microsoft Teams endpoint returned HTTP error 429"},
		valid: func(_ *http.Request, body, _ string) bool {
			return len(body) <= 28<<10 && gjson.Get(body, "attachments.0.content.type").Str == "AdaptiveCard"
		},
	},
	"discord": {
		textPath: "content", taken: reply{200, `{"id": "1"}`}, refused: reply{429, `{"retry_after": 0.3}`},
		valid: func(r *http.Request, body, text string) bool {
			return r.FormValue("wait") == "true" && utf8.RuneCountInString(text) <= 2000 &&
				gjson.Get(body, "allowed_mentions.parse").Raw == "[]"
		},
	},
	"feishu": {
		textPath: "content.text", signed: true, taken: reply{200, `{"code": 0, "msg": "success"}`},
		refused: reply{200, `{"code": 19021, "msg": "sign match fail"}`},
		valid: func(_ *http.Request, body, _ string) bool {
			at := gjson.Get(body, "timestamp").String()
			return recent(at, time.Second) && gjson.Get(body, "sign").Str == mac(at+"\n"+Key, "")
		},
	},
	"dingtalk": {
		textPath: "text.content", signed: true, taken: reply{200, `{"errcode": 0, "errmsg": "ok"}`},
		refused: reply{200, `{"errcode": 310000, "errmsg": "sign not match"}`},
		valid: func(r *http.Request, _, _ string) bool {
			at := r.FormValue("timestamp")
			return recent(at, time.Millisecond) && r.FormValue("sign") == mac(Key, at+"\n"+Key)
		},
	},
	"wecom": {
		textPath: "text.content", taken: reply{200, `{"errcode": 0, "errmsg": "ok"}`},
		refused: reply{200, `{"errcode": 45009, "errmsg": "api freq out of limit"}`},
		valid:   func(_ *http.Request, _, text string) bool { return len(text) <= 2048 },
	},
	"json": {
		textPath: "[verdict,link]", signed: true, taken: reply{204, ""}, refused: reply{200, `{"ok": false}`},
		valid: func(r *http.Request, body, _ string) bool {
			id, at := r.Header.Get("webhook-id"), r.Header.Get("webhook-timestamp")
			return recent(at, time.Second) && r.Header.Get("webhook-signature") == "v1,"+mac(Key, id+"."+at+"."+body)
		},
	},
}

// New starts the imitation of a kind of webhook.
func New(t testing.TB, kind string) *Service {
	b, s := behaviours[kind], &Service{Taken: make(chan Message, 100), Refused: make(chan Message, 100)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a body that is cut short is refused below
		var lines []string
		for _, line := range gjson.GetBytes(body, b.textPath).Array() {
			lines = append(lines, line.String())
		}
		m := Message{strings.Join(lines, "\n"), string(body), r.Header}
		answer, list := b.refused, s.Refused
		if !s.Busy.Load() && r.FormValue("key") == Token && r.Header.Get("Content-Type") == "application/json" &&
			gjson.Valid(m.Body) && m.Text != "" && b.valid(r, m.Body, m.Text) {
			answer, list = b.taken, s.Taken
		}
		list <- m
		w.WriteHeader(answer.status)
		fmt.Fprint(w, answer.body)
	}))
	t.Cleanup(server.Close)
	s.Access.URL = eval.Secret(server.URL + "/hook?key=" + Token)
	if b.signed {
		s.Access.Secret = Key
	}
	return s
}

func recent(timestamp string, unit time.Duration) bool {
	n, err := strconv.ParseInt(timestamp, 10, 64)
	return err == nil && time.Since(time.Unix(0, n*int64(unit))).Abs() < time.Hour
}

func mac(key, message string) string {
	h := hmac.New(sha256.New, []byte(key))
	h.Write([]byte(message))
	return base64.StdEncoding.EncodeToString(h.Sum(nil))
}

package alert

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/call"
)

// jsonBody is a public contract.
func jsonBody(r *request) any {
	return struct {
		Result   eval.RunResult `json:"result"`
		Schedule string         `json:"schedule,omitempty"`
		TaskID   int64          `json:"task_id,omitempty"`
		Verdict  string         `json:"verdict"`
		Link     string         `json:"link"`
		At       time.Time      `json:"at"`
	}{cmp.Or(r.alert.Result, "test"), r.alert.Name, r.alert.TaskID, r.verdict, r.link, r.alert.At.UTC()}
}

// jsonKey returns the key that a secret stands for: itself or, after the prefix of Standard Webhooks, its base64.
func jsonKey(secret string) (key string, ok bool) {
	encoded, prefixed := strings.CutPrefix(secret, "whsec_")
	if !prefixed {
		return secret, secret != ""
	}
	decoded, err := base64.StdEncoding.DecodeString(encoded)
	return string(decoded), err == nil && len(decoded) > 0
}

// signJSON adds the headers of Standard Webhooks, for which most languages have a library.
func (r *request) signJSON(header http.Header, body []byte) {
	key, _ := jsonKey(r.secret) // Check has refused a secret that gives none
	seconds := strconv.FormatInt(r.now.Unix(), 10)
	header.Set("Webhook-Id", r.alert.ID)
	header.Set("Webhook-Timestamp", seconds)
	header.Set("Webhook-Signature", "v1,"+sign(key, r.alert.ID+"."+seconds+"."+string(body)))
}

// jsonAccepted takes any reply but one that tells of an error in a usual way.
func jsonAccepted(_ int, reply string) bool {
	fields := gjson.GetMany(reply, "error", "ok", "success")
	return !gjson.Valid(reply) || !call.IsError(fields[0]) && fields[1].Raw != "false" && fields[2].Raw != "false"
}

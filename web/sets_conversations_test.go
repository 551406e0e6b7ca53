package web_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"assay/store"
	"assay/web/api"
	"assay/web/webtest"
)

const orderLog = `{"messages": [{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Where is order <b>7</b>?"},` +
	`{"role": "assistant", "tool_calls": [{"id": "a", "function": {"name": "track", "arguments": "{\"order\": 7}"}}]},` +
	`{"role": "tool", "tool_call_id": "a", "content": "In Lyon"}, {"role": "assistant", "content": "It is in Lyon."},` +
	`{"role": "user", "content": "When will it come?"}, {"role": "assistant", "content": "On Friday."}], "ideal": "Friday"}`

func TestUploadingALogInTheBrowser(t *testing.T) {
	t.Parallel()
	b := webtest.New(t).As(store.Analyst).Browser()
	b.Open("/w/1/sets/new")
	b.Attach("#set-file", fileToUpload(t, "log.jsonl", orderLog))
	b.WaitText("#set-conversation", "Where is order <b>7</b>?")
	b.WaitText("#set-conversation", "order: 7")
	b.Choose("#set-columns-reference", "ideal")
	b.WaitText("thead", "Reference")
	b.WaitText("#set-import", "Import 1 row")
	b.Audit("sets-preview-log")
	b.Click("[name=turns][value=each]")
	b.WaitText("#set-import", "Import 2 rows")
	b.WaitGone(".htmx-request, .htmx-settling")
	b.Press("Import 2 rows")
	b.WaitText("#set-rows", "Assistant: It is in Lyon.")
	b.Audit("sets-page-log")
	b.Click("[data-row='2'] a")
	b.WaitText(".transcript", "Be brief.")
	b.Audit("sets-row-log")
}

func TestLogsThroughTheAPI(t *testing.T) {
	t.Parallel()
	client := webtest.New(t).As(store.Analyst).API()
	upload := func(path string, form url.Values, content string) *webtest.Reply {
		return client.Upload(api.Prefix+path, form, "file", "log.jsonl", []byte(content))
	}
	wantJSON(t, upload("/sets", nil, orderLog), "rows", "1", "roles.history", "history")
	each := url.Values{"turns": {"each"}, "columns.reference": {"ideal"}, "columns.tool_calls": {"-"}}
	wantJSON(t, upload("/sets", each, orderLog), "id", "2", "rows", "2", "roles.conversation", "conversation", "roles.tool_calls", "")

	other := strings.ReplaceAll(orderLog, "When will", "How will")
	wantJSON(t, upload("/sets/2/file?mode=append", each, other), "set.rows", "4", "change.added_columns", "")
	rows := gjson.Get(client.Get(api.Prefix+"/sets/2/rows").Body, "items.#.cells").Array()
	if rows[2].Get("ideal").Str != "" || rows[3].Get("ideal").Str != "Friday" || rows[2].Get("conversation").Str == rows[0].Get("conversation").Str {
		t.Errorf("the rows are %v", rows)
	}
}

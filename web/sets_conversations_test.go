package web_test

import (
	"testing"

	"assay/store"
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

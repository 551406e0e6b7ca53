package web_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"assay/store"
	"assay/web/webtest"
)

// streamingService sends a status, then an event for each text, and no passages.
func streamingService(t *testing.T, texts ...string) *httptest.Server {
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, "data: {\"type\": \"status\", \"text\": \"Searching\"}\n\n")
		for _, text := range texts {
			_, _ = fmt.Fprintf(w, "data: {\"text\": %q, \"sources\": null}\n\n", text)
		}
		_, _ = fmt.Fprint(w, "data: [DONE]\n\n")
	}))
	t.Cleanup(service.Close)
	return service
}

func TestTryItSaysHowAStreamWasRead(t *testing.T) {
	t.Parallel()
	analyst := webtest.New(t).As(store.Analyst).HTMX()
	for _, c := range []struct {
		texts                  []string
		events, shown, reading string
	}{
		{[]string{"30", "8"}, "", "308", "the next piece"},
		{[]string{"Refunds take", " five days.", "Refunds take five days."}, "", "five days.", "the last one holds it whole"},
		{[]string{"Refunds", "Refunds take five", "Refunds take five days."}, "", "five days.", "the answer so far"},
		{[]string{"30", "308"}, "", "“30308” or “308”", "does not show"},
		{[]string{"30", "308"}, "replace", "308", "the answer so far"},
	} {
		form := url.Values{
			"kind": {"http"}, "url": {streamingService(t, c.texts...).URL}, "answer_path": {"text"}, "events": {c.events},
		}
		analyst.Post("/w/1/applications/new/try", withQuestion(form, "?")).
			WantText("#try-extracted", c.shown).WantText("#try-stream", c.reading, "left out: status", "marks its end")
	}
}

func TestAStreamingServiceInBrowser(t *testing.T) {
	t.Parallel()
	b := webtest.New(t).As(store.Analyst).Browser()
	b.Open("/w/1/applications/new?kind=http")
	b.Choose("#preset", "FastGPT")
	b.Fill("#app_id", "66e2")
	b.Choose("#preset", "None: any JSON or streaming API")
	for selector, text := range map[string]string{
		"#name": "Counter", "#url": streamingService(t, "30", "308").URL, "#body": `{"q": "{{query}}"}`,
		"#answer_path": "text", "#passages_path": "sources", "#cells-0-value": "How many?",
	} {
		b.Fill(selector, text)
	}
	b.Click("#try-button")
	b.WaitText("#try-stream", "does not show")
	b.Audit("application-stream-unsettled")
	b.Choose("#events", "The answer so far")
	b.Click("#try-button")
	b.WaitText("#try-extracted", "Turn on the service's sources")
	b.Audit("application-stream")
}

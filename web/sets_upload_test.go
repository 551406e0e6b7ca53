package web_test

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"assay/eval"
	"assay/store"
	"assay/web/webtest"
)

func previewSet(client *webtest.Client, name, content string) *webtest.Reply {
	return client.Upload("/w/1/sets/new", nil, "file", name, []byte(content)).WantStatus(http.StatusOK)
}

// choose changes some of a preview's choices, as its controls do.
func choose(client *webtest.Client, preview *webtest.Reply, changes url.Values) *webtest.Reply {
	form := preview.Form("#set-preview")
	for key, value := range changes {
		form[key] = value
	}
	return client.Post(preview.Path, form).WantStatus(http.StatusOK)
}

// confirmImport imports what a preview shows, and follows the progress to its end.
func confirmImport(client *webtest.Client, preview *webtest.Reply, changes url.Values) *webtest.Reply {
	reply := preview.Submit("#set-preview", changes)
	for reply.Find("#set-importing").Length() > 0 {
		reply = client.Get(preview.Path)
	}
	if reply.Find("[data-set-id]:not([data-set-news])").Length() > 0 {
		reply = client.Post(preview.Path+"/import", nil)
	}
	return reply.WantStatus(http.StatusOK)
}

func TestPreviewSaysWhatTheFileGives(t *testing.T) {
	t.Parallel()
	analyst := webtest.New(t).As(store.Analyst)
	for _, c := range []struct {
		name, content, button string
		want                  []string
	}{
		{"gaps", "question,reference,n\nA?,a,1\n,b,2\nC?,,3\n", "Import 2 rows",
			[]string{"1 row skipped, as the query is empty: row 3", "1 row without a reference: row 4", "With a passages column"}},
		{"title", "March review\n\nquery,reference,contexts\nA?,a,p\n", "Import 1 row",
			[]string{"The header is in row 3", "These columns enable the RAG metrics", "context_recall"}},
		{"no references", "query,contexts\nA?,p\n", "Import 1 row", []string{"context_relevance"}},
		{"markup", "query,<i>x</i>\n<script>alert(1)</script>,b\n", "Import 1 row", []string{"<script>alert(1)</script>", "<i>x</i>"}},
		{"big", "query\n" + strings.Repeat(strings.Repeat("Why? ", 200)+"\n", 5000), "Import all rows", []string{"The rest is checked"}},
		{"empty", "", "", []string{"is empty"}},
		{"header alone", "query,reference\n", "", []string{"no rows"}},
		{"ragged", "query,reference\nA?,a\nB?,b\nC?,c, or d\n", "", []string{"Row 4 has 3 cells"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			preview := previewSet(analyst.For(t), "a.csv", c.content).WantText("main", c.want...)
			if got := preview.Text("#set-import:not([disabled])"); got != c.button {
				t.Errorf("the button offers %q, want %q", got, c.button)
			}
			if rows := preview.Find("tbody tr").Length(); rows > 10 {
				t.Errorf("the preview has %d rows", rows)
			}
		})
	}
}

func TestChoicesMendAPreviewAndReachTheSet(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst := site.As(store.Analyst)
	preview := previewSet(analyst, "menu.csv", "Prompt,Gold,response\nCaf\xe9?,Oui,Non\n").WantText(".problems", "not UTF-8")
	preview = choose(analyst, preview, url.Values{"encoding": {"windows-1252"}}).WantText(".problems", "Say which column")
	choose(analyst, preview, url.Values{
		"columns.query": {"Prompt"}, "columns.reference": {"Gold"}, "columns.output": {"-"}, "name": {"Menu"},
	})
	reloaded := analyst.Get(preview.Path).WantText("tbody", "Café?")
	reloaded = confirmImport(analyst, reloaded, url.Values{"name": {strings.Repeat("n", 101)}}).WantText(".problems", "at most 100")
	reloaded.Path = preview.Path
	confirmImport(analyst, reloaded, url.Values{"name": {"Menu"}}).WantText("h1", "Menu").WantText("#flash", "1 row imported")
	if got := must(site.Workspace.Sets(t.Context()))[0].Roles; got != (eval.Roles{Query: "Prompt", Reference: "Gold"}) {
		t.Errorf("the set has the roles %+v", got)
	}
}

func TestAnotherSheetForgetsTheOldChoices(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	must(book.NewSheet("April"))
	webtest.Check(t, book.SetSheetCol("Sheet1", "A2", &[]string{"Prompt", "In March?"}))
	webtest.Check(t, book.SetSheetCol("April", "A1", &[]string{"Asked", "In April?"}))
	analyst := webtest.New(t).As(store.Analyst)
	preview := previewSet(analyst, "a.xlsx", must(book.WriteToBuffer()).String())
	preview = choose(analyst, preview, url.Values{"header_row": {"2"}})
	preview = choose(analyst, preview, url.Values{"columns.query": {"Prompt"}}).WantText("#set-import", "Import 1 row")
	choose(analyst, preview, url.Values{"sheet": {"April"}}).WantText("tbody", "In April?").WantText(".problems", "Say which column")
}

func TestAFaultBeyondThePreviewImportsNothing(t *testing.T) {
	t.Parallel()
	analyst := webtest.New(t).As(store.Analyst)
	content := "query,n\n" + strings.Repeat(strings.Repeat("Why? ", 200)+",1\n", 5000) + "Why?,1, or 2\n"
	preview := previewSet(analyst, "big.csv", content)
	confirmImport(analyst, preview, nil).WantText(".problems", "Row 5002 has 3 cells")
	analyst.Get("/w/1/sets").WantText("main", "big.csv was not imported", "No sets yet")
	analyst.Post(preview.Path+"/discard", nil).WantText("h1", "Upload a set")
	analyst.Get(preview.Path).WantStatus(http.StatusNotFound).WantText("main", "Upload the file again")
}

func TestTheSameFileIsNotImportedTwice(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	analyst := site.As(store.Analyst)
	confirmImport(analyst, previewSet(analyst, "a.csv", "query\nA?\n"), url.Values{"name": {"First"}})
	confirmImport(analyst, previewSet(analyst, "a.csv", "query\nA?\n"), nil).WantText("main", "already here, as “First”")
	if sets := must(site.Workspace.Sets(t.Context())); len(sets) != 1 {
		t.Errorf("there are %d sets", len(sets))
	}
}

func TestAnUploadWithoutAWholeFileIsRefused(t *testing.T) {
	t.Parallel()
	analyst := webtest.New(t).As(store.Analyst)
	cut := "--b\r\nContent-Disposition: form-data; name=file; filename=a.csv\r\n\r\nquery\nA?\n"
	for _, reply := range []*webtest.Reply{
		analyst.Post("/w/1/sets/new", nil),
		analyst.Do(http.MethodPost, "/w/1/sets/new", "multipart/form-data; boundary=b", bytes.NewBufferString(cut)),
	} {
		reply.WantStatus(http.StatusUnprocessableEntity).WantText(".problems", "No whole file")
	}
}

func TestAnOversizedUploadIsRefusedBeforeItsBody(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	signIn := must(site.DB.SignIn(t.Context(), site.As(store.Analyst).User.Name, webtest.Password))
	connection := must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(site.URL, "http://")))
	defer connection.Close()
	fmt.Fprintf(connection, "POST /w/1/sets/new HTTP/1.1\r\nHost: assay\r\nCookie: assay_sign_in=%s\r\nContent-Length: %d\r\n\r\n",
		signIn, eval.MaxSetBytes+1<<20)
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	webtest.Check(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("status %d", response.StatusCode)
	}
}

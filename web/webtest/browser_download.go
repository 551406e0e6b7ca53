package webtest

import (
	"context"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// Download runs steps, waits for the file that they make the browser save, and returns its name and content.
func (b *Browser) Download(steps func()) (name string, content []byte) {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.tab, browser.SetDownloadBehavior,
		browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: folder, EventsEnabled: new(true)})
	Check(b.t, err)
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	events := chromedp.BrowserEvents(ctx, browser.DownloadProgress)
	steps()
	for event, err := range events {
		Check(b.t, err)
		if event.State == browser.DownloadProgressStateCompleted {
			break
		}
	}
	files, err := os.ReadDir(folder)
	if err != nil || len(files) != 1 {
		b.t.Fatalf("the browser saved %v (%v), want one file", files, err)
	}
	content, err = os.ReadFile(filepath.Join(folder, files[0].Name()))
	Check(b.t, err)
	return files[0].Name(), content
}

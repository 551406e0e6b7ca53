package webtest

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// Download runs steps, waits for the file that they make the browser save, and returns its name and content.
func (b *Browser) Download(steps func()) (name string, content []byte) {
	b.t.Helper()
	folder := b.t.TempDir()
	_, err := chromedp.CallBrowser(b.tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: "allow", DownloadPath: folder, BrowserContextID: chromedp.FromContext(b.tab).BrowserContextID,
	})
	Check(b.t, err)
	steps()
	// The browser's events would tell of other tests' downloads too. A file gets its name only once it is whole.
	var files []os.DirEntry
	for deadline := time.Now().Add(patience); len(files) != 1 || unfinished(files[0].Name()); time.Sleep(25 * time.Millisecond) {
		if files, err = os.ReadDir(folder); err != nil || time.Now().After(deadline) {
			b.t.Fatalf("the browser saved %v (%v), want one file", files, err)
		}
	}
	content, err = os.ReadFile(filepath.Join(folder, files[0].Name()))
	Check(b.t, err)
	return files[0].Name(), content
}

func unfinished(download string) bool {
	return strings.HasSuffix(download, ".crdownload") || strings.HasPrefix(download, ".")
}

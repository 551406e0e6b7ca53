package webtest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"assay/eval"
)

// patience is how long a step may take on a busy machine.
const patience = 90 * time.Second

// Browser is Chromium at 1440 by 900, as one person. Selectors are CSS, and each step waits for its element.
// A console error, an exception or a breach of the content security policy fails the test.
type Browser struct {
	t    testing.TB
	site *Site
	tab  context.Context
}

// Browser opens a tab of Chromium with the client's cookies and languages, or skips the test where there is none.
func (c *Client) Browser() *Browser {
	c.t.Helper()
	b := &Browser{t: c.t, site: c.site, tab: openTab(c.t)}
	b.watchConsole()
	for _, cookie := range c.http.Jar.Cookies(c.origin()) {
		_, err := chromedp.Call(b.tab, network.SetCookie,
			network.SetCookieParams{Name: cookie.Name, Value: cookie.Value, URL: c.site.URL})
		Check(b.t, err)
	}
	if languages := c.Header.Get("Accept-Language"); languages != "" {
		_, err := chromedp.Call(b.tab, emulation.SetUserAgentOverride,
			emulation.SetUserAgentOverrideParams{UserAgent: Eval[string](b, "navigator.userAgent"), AcceptLanguage: languages})
		Check(b.t, err)
	}
	b.Resize(1440, 900)
	return b
}

func (b *Browser) watchConsole() {
	ctx, stop := context.WithCancel(b.tab)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for message, err := range messages {
			if err != nil {
				return
			}
			// Chromium logs each 4xx reply and failed fetch, as htmx does; tests cause those on purpose.
			expected := message.Source == "network" && !strings.Contains(message.URL, "/static/") ||
				strings.Contains(message.Text, "Failed to fetch") && message.Type != chromedp.ConsoleException
			if (message.Type == "error" || message.Type == chromedp.ConsoleException) && !expected {
				b.t.Errorf("browser console: %s (%s)", message.Text, message.URL)
			}
		}
	}()
	b.t.Cleanup(func() {
		stop()
		<-done
	})
}

// Do runs any chromedp steps.
func (b *Browser) Do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	run(b, "browser step", chromedp.Steps(steps...))
}

func run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.tab, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v\nthe page reads: %s", what, err, b.pageText())
	}
	return result
}

func (b *Browser) pageText() string {
	ctx, cancel := context.WithTimeout(b.tab, 10*time.Second)
	defer cancel()
	text, _ := chromedp.Run(ctx, chromedp.Evaluate[string](`location.pathname + "\n" + document.body.innerText`))
	return eval.Shorten(text, 2000)
}

// Eval returns the value of a JavaScript expression, awaited if it is a promise.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return run(b, eval.Shorten(expression, 200), chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Wait waits until the page has loaded and a JavaScript expression is true. It carries on across navigations.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	b.poll(`document.readyState === "complete" && Boolean(` + expression + `)`)
}

// nextFrame lets the page finish with the last step, as it would before a person could take another.
// A dialog's close event, for one, waits for a frame.
func (b *Browser) nextFrame() {
	b.t.Helper()
	b.poll(`new Promise((resolve) => requestAnimationFrame(() => resolve(true)))`)
}

func (b *Browser) poll(expression string) {
	b.t.Helper()
	holds := chromedp.Evaluate[bool](expression, chromedp.EvalAwaitPromise)
	run(b, "wait for "+expression, chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		for {
			ok, err := holds(ctx, target)
			if ok {
				return nil
			}
			select {
			case <-ctx.Done():
				return fmt.Errorf("%w (last error: %v)", ctx.Err(), err) //nolint:errorlint // err may be nil
			case <-time.After(25 * time.Millisecond):
			}
		}
	}))
}

// visible is JavaScript for the visible elements that match.
func visible(selector string) string {
	return `[...document.querySelectorAll(` + quote(selector) + `)].filter((e) => e.checkVisibility())`
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

package webtest

import (
	"strings"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Open goes to a path, such as "/w/1/models".
func (b *Browser) Open(path string) {
	b.t.Helper()
	run(b, "open "+path, chromedp.Navigate(b.site.URL+path))
	b.Wait("true") // Navigate can return before the page has loaded
}

// Resize sets the size of the window.
func (b *Browser) Resize(width, height int64) {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(width, height))
}

// Path returns the present path, with its query.
func (b *Browser) Path() string {
	b.t.Helper()
	return Eval[string](b, `location.pathname + location.search`)
}

// WaitFor waits until an element that matches is visible.
func (b *Browser) WaitFor(selector string) {
	b.t.Helper()
	b.Wait(visible(selector) + `.length`)
}

// WaitGone waits until no element that matches is visible.
func (b *Browser) WaitGone(selector string) {
	b.t.Helper()
	b.Wait(`!` + visible(selector) + `.length`)
}

// WaitText waits until a visible element that matches holds the text.
func (b *Browser) WaitText(selector, text string) {
	b.t.Helper()
	b.Wait(visible(selector) + `.some((e) => (e.innerText ?? e.textContent).includes(` + quote(text) + `))`)
}

// Text returns the text of the first visible element that matches, with single spaces.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	b.WaitFor(selector)
	return strings.Join(strings.Fields(Eval[string](b, visible(selector)+`[0].innerText`)), " ")
}

// Value returns the value of the first visible control that matches.
func (b *Browser) Value(selector string) string {
	b.t.Helper()
	b.WaitFor(selector)
	return Eval[string](b, visible(selector)+`[0].value`)
}

// Click clicks the first visible element that matches, with the mouse.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.click(visible(selector) + `[0]`)
}

// Press clicks the visible button, link, label or summary that has exactly that text; in the dialog, if one is open.
func (b *Browser) Press(text string) {
	b.t.Helper()
	b.click(visible("button, a, label, summary") + `.find((e) => e.innerText.trim() === ` + quote(text) +
		` && (document.querySelector(":modal") ?? document).contains(e))`)
}

// click aims again if the page moved the element while the pointer was on its way, as a person would.
func (b *Browser) click(element string) {
	b.t.Helper()
	b.nextFrame()
	b.Wait(`((e) => {
		if (!e || e.disabled) return false;
		e.scrollIntoView({block: "center", inline: "nearest"});
		const box = e.getClientRects()[0];
		const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
		[window.clickPoint, window.clickMissed] = [[x, y], false];
		window.addEventListener("click", (event) => {
			const now = e.getClientRects()[0];
			if (e.contains(event.target) || !now || (now.x === box.x && now.y === box.y)) return;
			window.clickMissed = true;
			event.preventDefault();
			event.stopImmediatePropagation();
		}, {capture: true, once: true});
		return true;
	})(` + element + `)`)
	point := Eval[[2]float64](b, `window.clickPoint`)
	b.Do(chromedp.MouseClickXY(point[0], point[1]))
	// A click that leaves the page can make this fail, and such a click did not miss.
	if missed, _ := chromedp.Run(b.tab, chromedp.Evaluate[bool](`window.clickMissed === true`)); missed {
		b.click(element)
	}
}

// Fill replaces the text of a field, as pasting would.
func (b *Browser) Fill(selector, text string) {
	b.t.Helper()
	b.Wait(`((e) => e && (e.focus(), e.select(), true))(` + visible(selector) + `[0])`)
	_, err := chromedp.Call(b.tab, input.InsertText, input.InsertTextParams{Text: text})
	Check(b.t, err)
}

// Choose picks the option of a select that has that value or text.
func (b *Browser) Choose(selector, option string) {
	b.t.Helper()
	b.Wait(`((e) => {
		const option = [...(e?.options ?? [])].find((o) => [o.value, o.text].includes(` + quote(option) + `));
		if (!option) return false;
		option.selected = true;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
		return true;
	})(` + visible(selector) + `[0])`)
}

// Keys types on the keyboard. Package chromedp/kb names the special keys.
func (b *Browser) Keys(keys string, modifiers ...chromedp.Modifier) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		down, up := events[0], events[len(events)-1]
		// The character goes with the press, as on a real keyboard, so that a page that handles the press stops it.
		if len(modifiers) == 0 {
			down.Text = events[1].Text
		}
		for _, event := range []*input.DispatchKeyEventParams{down, up} {
			chromedp.KeyModifiers(modifiers...)(event)
			_, err := chromedp.Call(b.tab, input.DispatchKeyEvent, *event)
			Check(b.t, err)
		}
	}
}

// Compose shows text in the focused field as an input method does before a word is chosen.
func (b *Browser) Compose(text string) {
	b.t.Helper()
	end := int64(len([]rune(text)))
	_, err := chromedp.Call(b.tab, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text, SelectionStart: end, SelectionEnd: end})
	Check(b.t, err)
}

// Commit ends a composition with the word that was chosen.
func (b *Browser) Commit(text string) {
	b.t.Helper()
	_, err := chromedp.Call(b.tab, input.InsertText, input.InsertTextParams{Text: text})
	Check(b.t, err)
}

// Attach gives files to a file input.
func (b *Browser) Attach(selector string, paths ...string) {
	b.t.Helper()
	b.Wait(`document.querySelector(` + quote(selector) + `)`)
	b.Do(chromedp.SetUploadFiles(chromedp.CSS(selector), paths))
}

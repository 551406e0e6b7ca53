package extract

import "testing"

func TestAPageKeepsItsContentAndLosesItsMenus(t *testing.T) {
	const links = `<a href="/">Home</a> <a href="/a">Shop</a> <a href="/b">Help</a>`
	const content = `<h1>Refunds <a class="headerlink" href="#r">¶</a></h1><!-- draft -->
		<p>It takes <del>ten</del> <b>five</b> days if a &lt; b_c. See <a href="/t">the terms</a>.</p>
		<div hidden><p>A folded answer.</p></div><ol><li>Pack it</li><li>Send it</li></ol>
		<table><tr><td>Item</td><td>Ways</td></tr><tr><th>Tea|Milk</th><td><ul><li>Post</li><li>Shop</li></ul></td></tr></table>`
	const want = "# Refunds\n\nIt takes five days if a < b_c. See the terms.\n\nA folded answer.\n\n1. Pack it\n2. Send it\n\n" +
		"| Item | Ways |\n|---|---|\n| Tea\\|Milk | Post; Shop |"
	for _, page := range []string{
		"<header>Sign in</header><main><div class=breadcrumbs>" + links + "</div>" + content + "</main><footer>© Shop</footer>",
		"<div>" + links + "</div><form>" + content + "</form><script>alert(1)</script><div id=footer>© Shop</div>",
		"<table><tr><td><nav>" + links + "</nav></td><td>" + content + "</td></tr></table>",
	} {
		wantText(t, HTML, page, want)
	}
}

func TestAPageKeepsContentThatLooksLikeItsSurroundings(t *testing.T) {
	for name, c := range map[string]struct{ page, want string }{
		"a question in a card":     {`<main><div class="card-header"><a href="#a">Why?</a></div>Because.`, "Why?\n\nBecause."},
		"a question in a dropdown": {`<main><div class="dropdown"><a href="#a">Why?</a></div>Because.`, "Why?\n\nBecause."},
		"a folded question":        {`<details><summary>Why?</summary>Because.</details>`, "Why?\n\nBecause."},
		"text to copy":             {`<textarea>port = 80</textarea>`, "```\nport = 80\n```"},
		"links in a sentence": {
			`<p>Press <a class="menu-path" href="/f">File</a> then <a class="share-link" href="/s">Send</a>.`, "Press File then Send.",
		},
		"a heading that is a link": {`<h2><a class="headerlink" href="#a">Refunds</a></h2>`, "## Refunds"},
		"a section on comments":    {`<main><section id="comments">Start one with a dash.</section>`, "Start one with a dash."},
		"a column of comments": {
			`<table><tr><th>Size<th class="comments">Note<tr><td>S<td class="comments">Tight</table>`, "| Size | Note |\n|---|---|\n| S | Tight |",
		},
		"a warning":         {`<p>Wash it.</p><aside class="warning">Unplug it first.</aside>`, "Wash it.\n\nUnplug it first."},
		"a card's two ends": {`<div><header>Tea</header><p>$3</p><footer>Plus tax</footer></div>`, "Tea\n\n$3\n\nPlus tax"},
		"a second main":     {`<p>Sign in</p><main>One</main><main hidden><div role="main">Two</div></main>`, "One\n\nTwo"},
		"pictures in cells": {
			`<table><tr><th>S<th>M<th>L<tr><td><img alt="No"><td><svg aria-label="Yes"></svg><td><svg><title>Soon</title></svg></table>`,
			"| S | M | L |\n|---|---|---|\n| No | Yes | Soon |",
		},
		"two lines in a bold cell": {`<table><tr><th>Open<tr><td><b>Mon<br>Fri</b></table>`, "| Open |\n|---|\n| Mon Fri |"},
		"merged cells": {
			`<table><tr><th rowspan=2>Plan<th colspan=2>Price<th rowspan=2>Note<tr><th>Month<th>Year
				<tr><td colspan=2>Free<td colspan=2>$5</table>`,
			"| Plan | Price | Price | Note |\n|---|---|---|---|\n| Plan | Month | Year | Note |\n| Free | Free | $5 | $5 |",
		},
		"a picture in a sentence": {`<p>Press <img alt="Save"> twice.`, "Press Save twice."},
		"raised text":             {`<p>10<sup><i>3</i></sup> litres<sup><a href="#n">[1]</a></sup>`, "10^3 litres[1]"},
	} {
		t.Run(name, func(t *testing.T) { wantText(t, HTML, c.page, c.want) })
	}
}

func TestAPageIsReadInItsOwnEncoding(t *testing.T) {
	wantText(t, HTML, "<meta charset=gb2312><title>\xcd\xcb\xbf\xee</title><p>\xd2\xbb\xd6\xdc", "# 退款\n\n一周")
	wantText(t, HTML, "\xff\xfe<\x00p\x00>\x00\xe9\x00", "é")
	wantText(t, HTML, `<meta http-equiv="Content-Type" content="text/html; charset=iso-8859-1">`+"<p>caf\xe9", "café")
	wantText(t, HTML, "<?xml version='1.0' encoding='windows-1252'?><p>caf\xe9", "café")
	wantText(t, HTML, "\ufeff<p>café", "café")
	for _, declaration := range []string{"", "<meta charset=utf-8>", "<meta charset=utf-16>", "<meta charset=unheard-of>"} {
		wantRefusal(t, Sandbox{}, HTML, declaration+"<p>\xd2\xbb\xd6\xdc", "Save it with the encoding UTF-8")
	}
	wantRefusal(t, Sandbox{}, HTML, "PK\x03\x04\x00\x00", "It is damaged")
}

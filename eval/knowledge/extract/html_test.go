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

func TestAPageIsReadInItsOwnEncoding(t *testing.T) {
	wantText(t, HTML, "<meta charset=gb2312><title>\xcd\xcb\xbf\xee</title><p>\xd2\xbb\xd6\xdc", "# 退款\n\n一周")
	wantText(t, HTML, "\xff\xfe<\x00p\x00>\x00\xe9\x00", "é")
	wantText(t, HTML, "<p>caf\xe9", "café")
	wantRefusal(t, Sandbox{}, HTML, "PK\x03\x04\x00\x00", "It is damaged")
}

package extract

import (
	"fmt"
	"strings"
	"testing"

	"assay/eval/knowledge"
)

// pdfOf returns a PDF with a page for each stream of drawing commands. PDFium rebuilds the index that it lacks.
func pdfOf(trailer string, pages ...string) string {
	var objects, kids strings.Builder
	for i, page := range pages {
		id := 10 + 2*i
		fmt.Fprintf(&kids, "%d 0 R ", id)
		fmt.Fprintf(&objects, "%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n", id, id+1)
		fmt.Fprintf(&objects, "%d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n", id+1, len(page), page)
	}
	return fmt.Sprintf(`%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>>> endobj
3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>> endobj
%strailer <</Root 1 0 R%s>>
%%%%EOF`, len(pages), kids.String(), objects.String(), trailer)
}

func at(x, y, size int, words string) string {
	return fmt.Sprintf("BT /F %d Tf %d %d Td (%s) Tj ET\n", size, x, y, words)
}

func TestAPDFKeepsItsStructure(t *testing.T) {
	runningHead := at(50, 780, 8, "Shop terms")
	first := runningHead + at(50, 700, 20, "Terms") + at(50, 670, 14, "Refunds") +
		at(50, 650, 10, "A refund is paid to the card that was used for the pur-") +
		at(50, 638, 10, "chase, and it arrives within a week of the day on which") +
		at(50, 626, 10, "we get the parcel.") +
		at(50, 606, 10, "# is no heading here.") +
		at(60, 586, 10, `\225 Keep the receipt`) + at(60, 574, 10, `\225 Use the box`) + at(300, 20, 8, "Page 1")
	third := runningHead + at(50, 700, 10, "Size") + at(150, 700, 10, "Small") + at(200, 700, 10, "Large") +
		at(50, 688, 10, "Tea") + at(200, 688, 10, "3") +
		at(50, 676, 10, "Milk") + "q 44 Tc " + at(150, 676, 10, "12") + "Q " + at(300, 20, 8, "Page 3")
	wantText(t, PDF, pdfOf("", first, runningHead, third), knowledge.PageMark(1)+`

# Terms

## Refunds

A refund is paid to the card that was used for the purchase, and it arrives within a week of the day on which we get the parcel.

 # is no heading here.

- Keep the receipt
- Use the box

`+knowledge.PageMark(2)+"\n\n"+knowledge.PageMark(3)+`

| Size | Small | Large |
|---|---|---|
| Tea |  | 3 |
| Milk | 1 | 2 |`)
}

func TestOnlyRunningHeadsLeaveAPDFsMargins(t *testing.T) {
	for name, c := range map[string]struct {
		margin func(page int) string
		kept   bool
	}{
		"the same words":          {func(int) string { return "Terms of 2026" }, false},
		"the page's number":       {func(page int) string { return fmt.Sprintf("Page %d of 3", page) }, false},
		"numbers that start late": {func(page int) string { return fmt.Sprintf("Terms of 2026, %d", page+40) }, false},
		"a number out of step":    {func(page int) string { return fmt.Sprintf("It lasts %d months.", 12*page) }, true},
		"a second number":         {func(page int) string { return fmt.Sprintf("Part %d costs $%d", page, 7*page) }, true},
	} {
		t.Run(name, func(t *testing.T) {
			var pages, want []string
			for page := 1; page <= 3; page++ {
				pages = append(pages, at(50, 780, 10, c.margin(page))+at(50, 700, 10, "Text."))
				if want = append(want, knowledge.PageMark(page)); c.kept {
					want = append(want, c.margin(page))
				}
				want = append(want, "Text.")
			}
			wantText(t, PDF, pdfOf("", pages...), strings.Join(want, "\n\n"))
		})
	}
}

func TestATableKeepsTheHeaderThatItRepeatsInAMargin(t *testing.T) {
	var pages, want []string
	for i, item := range []string{"Green tea", "Fresh milk"} {
		pages = append(pages, at(50, 780, 10, "Item")+at(150, 780, 10, "Price")+at(50, 765, 10, item)+at(150, 765, 10, "$3.50"))
		want = append(want, knowledge.PageMark(i+1), table([][]string{{"Item", "Price"}, {item, "$3.50"}}))
	}
	wantText(t, PDF, pdfOf("", pages...), strings.Join(want, "\n\n"))
}

func TestAPDFKeepsPricesAfterDots(t *testing.T) {
	const bottle, bag = "1.5 litre bottle .......... 12", "2.5 kg bag .............. 30"
	wantText(t, PDF, pdfOf("", at(50, 700, 10, bottle)+at(50, 688, 10, bag)), knowledge.PageMark(1)+"\n\n"+bottle+"\n\n"+bag)
}

func TestTheLetterOIsABulletOnlyBeforeATab(t *testing.T) {
	const first, second = "Depois de receber a encomenda, a loja confirma", "o prazo de reembolso por escrito."
	wantText(t, PDF, pdfOf("", at(50, 700, 10, first)+at(50, 688, 10, second)), knowledge.PageMark(1)+"\n\n"+first+" "+second)
	list := at(50, 700, 10, "o") + at(68, 700, 10, "Tea comes in a pot") + at(50, 688, 10, "o") + at(68, 688, 10, "milk comes in a jug")
	wantText(t, PDF, pdfOf("", list), knowledge.PageMark(1)+"\n\n- Tea comes in a pot\n- milk comes in a jug")
}

func TestPDFRefusals(t *testing.T) {
	key := "(" + strings.Repeat("k", 32) + ")"
	for want, content := range map[string]string{
		"probably a scan":    pdfOf("", "0 0 100 100 re f"),
		"a password":         pdfOf("/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O"+key+"/U"+key+">>", ""),
		"It is damaged":      "%PDF-1.4\n1 0 obj <<",
		"It has 2,001 pages": pdfOf("", make([]string, MaxPages+1)...),
	} {
		wantRefusal(t, sandbox(t), PDF, content, want)
	}
}

func TestChineseLinesAreJoinedWithoutSpaces(t *testing.T) {
	lineAt := func(baseline, right float64, words string) line {
		return line{cells: []cell{{words, 0, right}}, baseline: baseline, size: 10, firstWord: right}
	}
	got := layOut([][]line{{lineAt(700, 100, "退款会在我们收到包裹"), lineAt(685, 60, "后一周到账。"), lineAt(670, 50, "运费不退。")}})
	if want := knowledge.PageMark(1) + "\n\n退款会在我们收到包裹后一周到账。\n\n运费不退。"; strings.TrimSpace(got) != want {
		t.Errorf("got %q", got)
	}
}

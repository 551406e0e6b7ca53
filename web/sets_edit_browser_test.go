package web_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"assay/store"
	"assay/web/webtest"
)

func setCell(row, column int) string {
	return fmt.Sprintf("[data-row='%d'] td:nth-child(%d)", row, column+1)
}

// pasteText does what Ctrl+V does where the focus is.
func pasteText(b *webtest.Browser, text string) {
	webtest.Eval[bool](b, `{const clipboardData = new DataTransfer(); clipboardData.setData("text/plain", `+strconv.Quote(text)+`);
		document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true}))}`)
}

func TestEditingASetInTheBrowser(t *testing.T) {
	t.Parallel()
	site := webtest.New(t)
	storedSet(site, "faq.csv", 30)
	analyst, other := site.As(store.Analyst), site.Member(site.Workspace, "Bo", store.Analyst).API()
	b := analyst.Browser()
	b.Open("/w/1/sets/1")
	b.Click(setCell(2, 1))
	b.WaitFor("td textarea")
	b.Keys(" Now?" + kb.Tab)
	b.WaitFor(setCell(2, 2) + " textarea")
	b.Keys(kb.Enter, chromedp.ModifierShift)
	webtest.Eval[bool](b, `document.execCommand("insertText", false, "\n二")`)
	// An input method's Enter chooses a word, and must leave the cell open.
	webtest.Eval[bool](b, `document.activeElement.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter", isComposing: true, bubbles: true}))`)
	b.Keys("!" + kb.Enter + kb.ArrowRight + kb.Enter)
	b.WaitFor(setCell(2, 3) + " textarea")
	b.Keys("!" + kb.Enter + kb.ArrowDown + kb.Enter)
	b.WaitFor(setCell(3, 3) + " textarea")
	b.Keys("oops" + kb.Escape + kb.ArrowRight + kb.Enter)
	b.WaitText("#set-bar", "1 changed, 1 removed")

	pasteText(b, "only\ttwo")
	b.WaitText("#toast", "has 2 cells, but the set has 3 columns")
	b.Press("Next")
	b.WaitText("#set-rows", "Question 30?")
	pasteText(b, "reference\tquery\n\"a\nb\"\tPasted?\n")
	b.WaitText("#set-bar", "1 changed, 1 added, 1 removed")
	b.Press("Add a row")
	b.WaitFor("td textarea")
	b.Keys(kb.Tab + "No query" + kb.Enter)
	b.Press("Save")
	b.WaitText("#set-bar", "New row 2 has no query")
	b.Audit("set-editor-new-rows")
	b.Click("[data-added='1'] button")
	b.Press("Previous")
	b.WaitText(setCell(2, 1)+".changed", "Question 1? Now?")

	other.JSON(http.MethodPatch, "/api/v1/sets/1", object{"change": []object{{"row": 2, "cells": object{"reference": "Theirs"}}}})
	b.Press("Save")
	b.WaitText("#set-bar", "Bo has saved version 1")
	b.Press("Show my edits on the newest version")
	b.WaitText("#set-notes", "“reference” has been changed to “Theirs”")
	b.Click(setCell(4, 2))
	b.WaitFor("td textarea")
	b.Audit("set-editor")
	b.Press("Save")
	b.WaitText("main", "Saved as version 2")
	b.WaitGone("#set-bar")
	wantJSON(t, other.Get("/api/v1/sets/1/rows"), "total", "30", "items.0.cells.query", "Question 1? Now?",
		"items.0.cells.reference", "Answer 1\n二!", "items.0.cells.output", strings.Repeat("word ", 60)+" end 1!",
		"items.1.row", "4", "items.29.cells.reference", "a\nb")

	b.Open("/w/1/sets/1/file?mode=replace")
	b.WaitFor("#set-drop")
	b.Attach("#set-file", fileToUpload(t, "new.csv", "Prompt,reference\nQuestion 3?,Another answer\nNew?,Yes\n"))
	b.WaitText(".problems", "Say which column")
	b.Choose("#set-columns-query", "Prompt")
	b.WaitText(".set-confirm", "1 changed, 1 added, 29 removed")
	b.Audit("set-file")
	b.Press("Save as a new version")
	b.WaitText("main", "Saved as version 3")
	b.Press("Columns and roles")
	b.WaitFor("#set-settings")
	b.Audit("set-settings")
}

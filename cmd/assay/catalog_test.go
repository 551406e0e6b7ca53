package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/score"
	"assay/eval/text"
)

var update = flag.Bool("update", false, "add each missing message to the languages' files, as empty, and drop unused ones")

// languageKeys come before the messages in a language's file.
var languageKeys = []string{"name", "english_name", "time"}

func TestEveryMessageIsTranslated(t *testing.T) {
	formats := map[string]bool{}
	for _, use := range messageUses(t) {
		if use.isLiteral {
			formats[strings.ReplaceAll(use.format, "%w", "%v")] = true // as text.Errorf does
		}
	}
	for _, line := range score.BuiltInCriteria() {
		formats[line] = true
	}
	english := slices.Sorted(maps.Keys(formats))
	for _, path := range must(filepath.Glob("../../eval/text/languages/*.json")) {
		file := string(must(os.ReadFile(path)))
		if !gjson.Valid(file) {
			t.Fatalf("%s is not JSON", path)
		}
		tidy := tidyCatalog(gjson.Parse(file), english)
		if *update {
			must(0, os.WriteFile(path, []byte(tidy), 0o644))
		} else if tidy != strings.ReplaceAll(file, "\r\n", "\n") {
			t.Errorf("%s is out of date. Run: go test ./cmd/assay -run Translated -update", path)
		}
		for _, fault := range catalogFaults(gjson.Parse(tidy)) {
			t.Errorf("%s: %s", filepath.Base(path), fault)
		}
	}
}

// tidyCatalog writes a language's file with exactly these messages, one on each line, so that branches merge.
func tidyCatalog(file gjson.Result, english []string) string {
	var head, lines []string
	for _, key := range languageKeys {
		head = append(head, fmt.Sprintf("%q: %s,\n", key, eval.JSONText(file.Get(key).Str)))
	}
	translations := file.Get("messages").Map()
	for _, format := range english {
		translation := eval.JSONText(translations[format].Str)
		if translations[format].IsObject() {
			translation = translations[format].Get("@ugly").Raw
		}
		lines = append(lines, eval.JSONText(format)+": "+translation)
	}
	return "{\n" + strings.Join(head, "") + "\"messages\": {\n" + strings.Join(lines, ",\n") + "\n}\n}\n"
}

func catalogFaults(file gjson.Result) (faults []string) {
	for _, key := range languageKeys[:2] {
		if file.Get(key).Str == "" {
			faults = append(faults, key+" is empty")
		}
	}
	layout, moment := file.Get("time").Str, time.Date(2031, 11, 28, 17, 45, 0, 0, time.UTC)
	if read, _ := time.Parse(layout, moment.Format(layout)); !read.Equal(moment) {
		faults = append(faults, "time must show 2006-01-02 15:04 as the language writes it")
	}
	for english, translation := range file.Get("messages").ForEach {
		forms := map[string]gjson.Result{"other": translation}
		if translation.IsObject() {
			forms["other"] = gjson.Result{}
			maps.Copy(forms, translation.Map())
		}
		for form, translated := range forms {
			if fault := translationFault(english.Str, form, translated.Str); fault != "" {
				faults = append(faults, fmt.Sprintf("%q %s", english.Str, fault))
			}
		}
	}
	return faults
}

func translationFault(english, form, translated string) string {
	switch {
	case !slices.Contains(text.PluralForms[:], form):
		return "has the unknown plural form " + form
	case translated == "":
		return "has no translation"
	case !maps.Equal(verbsOf(unquoted(english)), verbsOf(unquoted(translated))):
		return "has other arguments in " + translated
	case !slices.Equal(tagsOf(english), tagsOf(translated)):
		return "has other HTML tags in " + translated
	}
	return ""
}

var (
	htmlTag     = regexp.MustCompile(`</?[a-zA-Z][^<>]*>`)
	quotingVerb = regexp.MustCompile(`(%(?:\[\d+\])?)q`)
	verbNumber  = regexp.MustCompile(`\[\d+\]`)
)

// unquoted turns %q into %s, which a translation may put between its language's own quotation marks.
func unquoted(format string) string { return quotingVerb.ReplaceAllString(format, "${1}s") }

// tagsOf sorts a format's tags, since a translation may move them. A tag's attributes are part of it.
func tagsOf(format string) []string {
	return slices.Sorted(slices.Values(htmlTag.FindAllString(verbNumber.ReplaceAllString(format, ""), -1)))
}

func TestFaultsInATranslationAreFound(t *testing.T) {
	const english = `<a href="%s">%d rows</a> of %q`
	for translation, want := range map[string]string{
		`"%[3]q 的<a href=\"%[1]s\">%[2]d 行</a>"`:  "",
		`"“%[3]s”的<a href=\"%[1]s\">%[2]d 行</a>"`: "",
		`""`:                                   "no translation",
		`"<a href=\"%s\">%d 行</a>"`:            "other arguments",
		`"%q 的<a href=\"%s\">%d 行</a>"`:        "other arguments",
		`"<a href=\"%s\">%d 行</a> %q 100%"`:    "other arguments",
		`"<a href=\"%s\">%d 行 %q"`:             "other HTML tags",
		`"<a title=\"%s\">%d 行</a> %q"`:        "other HTML tags",
		`{"one": "<a href=\"%s\">%d</a> %q"}`:  "no translation",
		`{"some": "<a href=\"%s\">%d</a> %q"}`: "unknown plural form",
	} {
		file := gjson.Parse(`{"name": "n", "english_name": "e", "time": "2006-01-02 15:04", "messages": {"unused": "x", ` +
			eval.JSONText(english) + `: ` + translation + `}}`)
		got := strings.Join(catalogFaults(gjson.Parse(tidyCatalog(file, []string{english}))), "\n")
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", translation, got, want)
		}
	}
}

func TestChineseMessagesQuoteLabelsAsThePagesShowThem(t *testing.T) {
	// These are other products' labels, and words that are quoted for another reason.
	known := []string{"设置 > 模型供应商", "人工介入", "显示引文", "引用和归属", "知识检索", "不", "上一次", "有哪些颜色？", "一个文档、最多一个页码"}
	messages := gjson.GetBytes(must(os.ReadFile("../../eval/text/languages/zh.json")), "messages").Map()
	for _, translation := range messages {
		known = append(known, translation.Str)
	}
	quoted := regexp.MustCompile(`“(\p{Han}[^”%]*)”`)
	for english, translation := range messages {
		for _, match := range quoted.FindAllStringSubmatch(translation.Str, -1) {
			if !slices.Contains(known, match[1]) {
				t.Errorf("%q quotes %s, and no label reads so", english, match[0])
			}
		}
	}
}

package eval

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

var passagesCases = []struct {
	name, cell string
	want       []string
}{
	{"blank", " \n", nil},
	{"empty list", "[]", nil},
	{"one passage", "a\nb", []string{"a\nb"}},
	{"blank lines", "a\n\n\nb\n \t\nc\n", []string{"a", "b", "c"}},
	{"Windows", "a\r\nb\r\n\r\nc", []string{"a\nb", "c"}},
	{"old Mac", "a\r\rb", []string{"a", "b"}},
	{"JSON", ` ["a\n\nb", "", null, "\u4e09"]`, []string{"a\n\nb", "三"}},
	{"numbers", `[1, 2.50]`, []string{"1", "2.50"}},
	{"objects", `[{"id":1,"text":"a"},{"page_content":"b"},{"x":"c"}]`, []string{"a", "b", `{"x":"c"}`}},
	{"pandas", `['a, b', "it's", 'say "hi" it\'s\n\\', None, nan]`, []string{"a, b", "it's", "say \"hi\" it's\n\\"}},
	{"escapes", `['caf\xe9\xa0\u4e09\U0001f600 三 \d <b>']`, []string{"café\u00a0三😀 三 \\d <b>"}},
	{"numpy", "['a' 'b'\n \"c\"]", []string{"a", "b", "c"}},
	{"numpy 2", "[np.str_('a'), np.str_('b')]", []string{"a", "b"}},
	{"dictionaries", `[{'content': 'a', 'score': 0.5, 'top': True}, {'content': 'b'}]`, []string{"a", "b"}},
	{"trailing comma", `["a", "b",]`, []string{"a", "b"}},
	{"numbered lines", "[1] a\n[2] b [3]\r\n[3]c", []string{"a", "b [3]", "c"}},
	{"numbered as Assay writes them", NumberPassages([]string{"a\n\nb", "c"}), []string{"a\n\nb", "c"}},
	{"numbered from 0, with a gap", "[0] a\n[1] b\n\n[4] c", []string{"a", "b", "c"}},
	{"a citation that starts a line", "[1] a\n[7] Smith\n[2] b", []string{"a\n[7] Smith", "b"}},
	{"a passage that ends in its sources", "a\n[1] Smith\n[2] Jones", []string{"a\n[1] Smith\n[2] Jones"}},
	{"links", "[1](a)\n[2](b)", []string{"[1](a)\n[2](b)"}},
	{
		"LangChain",
		`[Document(id='7', metadata={'at': datetime.date(2024, 1, 2), 'note': "page_content='no' :)"}, ` +
			`page_content='a (b\n\nc'), Document(page_content="it's", metadata={'kind': <Kind.PDF: 1>})]`,
		[]string{"a (b\n\nc", "it's"},
	},
	{"LangChain with scores", `[(Document(page_content='a'), 0.8), (Document(page_content='b'), np.float32(0.5))]`, []string{"a", "b"}},
	{"LangChain as JSON", `[{"lc":1,"kwargs":{"page_content":"a"}}]`, []string{"a"}},
	{"LangChain cut off", `[Document(page_content='a']`, []string{`[Document(page_content='a']`}},
	{"bracketed words", "[no results]", []string{"[no results]"}},
	{"cut off", `['a', 'b`, []string{`['a', 'b`}},
	{"the word null", "null", []string{"null"}},
}

func TestParsePassages(t *testing.T) {
	for _, c := range passagesCases {
		if got := ParsePassages(c.cell); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzParsePassages(f *testing.F) {
	for _, c := range passagesCases {
		f.Add(c.cell)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		passages := ParsePassages(cell)
		if slices.ContainsFunc(passages, func(passage string) bool { return strings.TrimSpace(passage) == "" }) {
			t.Errorf("a passage is blank: %q", passages)
		}
		if !utf8.ValidString(cell) || strings.TrimSpace(cell) == "" {
			return
		}
		asJSON, _ := json.Marshal([]string{cell, cell})
		asPython := "'" + strings.NewReplacer(`\`, `\\`, "'", `\'`, "\n", `\n`).Replace(cell) + "'"
		for _, list := range []string{string(asJSON), "[" + asPython + " " + asPython + "]"} {
			if got := ParsePassages(list); !slices.Equal(got, []string{cell, cell}) {
				t.Errorf("%s gave %q", list, got)
			}
		}
	})
}

package score_test

import (
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/score"
)

func TestPythonReadsTheColumnsThatItNames(t *testing.T) {
	t.Parallel()
	header := eval.NewHeader([]string{"id", "q", "gold", "主题"}, eval.Roles{Query: "q", Reference: "gold"}).
		WithFormerNames(eval.FormerNames{"topic": "主题"})
	const all = "id q gold 主题"
	for code, want := range map[string]string{
		`def score(row): return row["output"] == row['reference']`:                    "gold",
		"def score(r: dict):\n  # r is a row\n  return r.get('主题', '') in r['query']": "主题 q",
		`def score(row): return row["topic"] in row["acceptable_answers"]`:            "主题 gold",
		`def score(row): return len(row["output"]) < 9`:                               "",
		`def score(row): return row["i" + "d"] == "1"`:                                all,
		`def score(row): return any(row[key] for key in KEYS)`:                        all,
		`def score(row): return len(row.values()) > 1`:                                all,
		"def same(r): return r['id']\ndef score(row): return same(row)":               all,
		"def score(row): return '''\n# {row[KEY]}\n'''":                               all,
		"@checked\ndef score(row): return 1":                                          all,
		"def score(row): return 1\nscore = wrapped(score)":                            all,
		`def score(row): return len(locals())`:                                        all,
		`def score(*rows): return 1`:                                                  all,
		`score = lambda row: 1`:                                                       all,
	} {
		if got := strings.Join(score.Columns(eval.Scorer{Kind: eval.ScorerPython, Code: code}, header), " "); got != want {
			t.Errorf("%s\nreads %q, want %q", code, got, want)
		}
	}
}

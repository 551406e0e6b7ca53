package score

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"assay/eval"
	"assay/eval/sentence"
)

// FuzzJudgeReply checks that no reply gives a score off the scale, and that no reason changes the verdict around it.
func FuzzJudgeReply(f *testing.F) {
	for _, seed := range []string{
		`{"reason": "ok", "score": "3"}`, "```json\n[{\"score\": 9}]", `{"a": {"score": 1}, x} {"score": 2`,
		`{"sentences": [{"n": 1, "evidence": ["2"], "verdict": "supported"}], "refusal": false, "useful_passages": [2, "1"],
			"facts": [{"n": 1, "evidence": [1], "in_answer": true}], "contradicts_reference": false}`,
	} {
		f.Add(seed)
	}
	metric := eval.Metric{Min: 1, Max: 5, Step: 1}
	f.Fuzz(func(t *testing.T, text string) {
		if verdict, err := findVerdict(text, "score"); err == nil {
			if got, err := readScore(metric, verdict); err == nil && !metric.OnScale(got.Scores[0].Value) {
				t.Errorf("%q gave %v", text, got)
			}
		}
		if verdict, err := findVerdict(text, "sentences"); err == nil {
			checkRAGReply(t, verdict)
		}
		if !utf8.ValidString(text) {
			return
		}
		reply, _ := json.Marshal(map[string]any{"reason": text, "score": 2})
		verdict, _ := findVerdict("So: "+string(reply), "score")
		got, err := readScore(metric, verdict)
		if err != nil || got.Scores[0].Value != 2 || got.Scores[0].Reason.String() != strings.TrimSpace(text) {
			t.Errorf("%s gave %v, %v", reply, got, err)
		}
	})
}

func checkRAGReply(t *testing.T, verdict json.RawMessage) {
	r := ragReport{passages: 2, references: true}
	row := &ragRow{
		passages: []string{"p", "q"}, evidence: []eval.PassageSpan{{Passage: 1}, {Passage: 2}}, answer: sentence.Split("a"), facts: []string{"f"},
	}
	var err error
	if r.RAGDetail, err = row.readGrounding(verdict, ragPart{1, 1}); err != nil {
		return
	}
	found, err := row.readFacts(verdict, ragPart{1, 1})
	if err != nil {
		return
	}
	r.UsefulPassages = found.useful
	row.addFacts(found.facts, &r.RAGDetail)
	for _, score := range r.verdict().Scores {
		if !(score.Value >= 0 && score.Value <= 1) {
			t.Errorf("%s gave %+v", verdict, score)
		}
	}
}

func BenchmarkFindVerdict(b *testing.B) {
	for name, reply := range map[string]string{
		"plain":  `{"reason": "The answer gives the same period as the reference.", "score": 1}`,
		"broken": strings.Repeat(`{"a" x `, 100_000) + `{"score": 1}`,
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := findVerdict(reply, "score"); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

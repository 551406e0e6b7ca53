package plan_test

import (
	"strings"
	"testing"
)

func TestAVariantWithAnotherPresetTakesItsBodyAndPaths(t *testing.T) {
	frozen, err := check(t, `
app: {url: "http://127.0.0.1:1/v1", preset: dify, body: '{"query": "{{query}}"}', answer_path: answer, concurrency: 7}
compare:
  variants:
    - {name: other, app: {url: "http://127.0.0.1:2", preset: fastgpt}}
    - {name: same, app: {url: "http://127.0.0.1:3", preset: Dify}}`)
	if err != nil {
		t.Fatal(err)
	}
	baseline, other, same := frozen.Variants[0].App, frozen.Variants[1].App, frozen.Variants[2].App
	if !strings.Contains(other.Body, "messages") || !strings.HasPrefix(other.AnswerPath, "choices") || other.Concurrency != 7 {
		t.Errorf("with another preset: %+v", other)
	}
	if same.Body != baseline.Body {
		t.Errorf("with the same preset: %+v", same)
	}
}

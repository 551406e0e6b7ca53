package api

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"assay/eval/score"
)

var update = flag.Bool("update", false, "write the Scorer schema in openapi.yaml")

var keySchemas = map[score.KeyType]string{
	score.Model:      "{type: string}",
	score.Params:     "{type: object}",
	score.Scale:      "{type: array, items: {type: number}}",
	score.Number:     "{type: number}",
	score.Text:       "{type: string}",
	score.Categories: "{type: object, additionalProperties: {type: number}}",
	score.Checklist:  "{oneOf: [{type: string}, {type: array, items: {type: string}}]}",
	score.LongText:   "{type: string}",
	score.Choice:     "{type: string}",
	score.Names:      "{type: array, items: {type: string}}",
	score.Rules:      `{type: array, items: {$ref: "#/components/schemas/Rule"}}`,
}

// scorerSchema has the keys of every kind.
func scorerSchema() string {
	var kinds []string
	var keys strings.Builder
	listed := map[string]bool{}
	for _, kind := range score.Kinds {
		kinds = append(kinds, string(kind.Name))
		for _, key := range kind.Keys {
			if !listed[key.Name] {
				fmt.Fprintf(&keys, "        %s: %s\n", key.Name, keySchemas[key.Type])
				listed[key.Name] = true
			}
		}
	}
	return fmt.Sprintf(`    Scorer:
      type: object
      properties:
        name: {type: string}
        kind: {type: string, examples: [%s]}
%s`, strings.Join(kinds, ", "), keys.String())
}

func TestScorerSchemaFollowsTheKinds(t *testing.T) {
	written := regexp.MustCompile(`(?m)^    Scorer:\n(      .*\n)+`)
	want := written.ReplaceAllLiteral(OpenAPI, []byte(scorerSchema()))
	if *update {
		if err := os.WriteFile("openapi.yaml", want, 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got := string(written.Find(OpenAPI)); got != scorerSchema() {
		t.Errorf("openapi.yaml has\n%swhere the kinds give\n%sRun: go test ./web/api -update", got, scorerSchema())
	}
}

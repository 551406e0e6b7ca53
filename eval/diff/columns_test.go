package diff_test

import (
	"reflect"
	"testing"

	"assay/eval"
	"assay/eval/diff"
)

func TestWhatWasRecordedIsNeverAnEdit(t *testing.T) {
	t.Parallel()
	f := task()
	f.Columns = []string{"q", "gold", "said", "docs", "calls"}
	f.Roles = eval.Roles{Query: "q", Reference: "gold", Output: "said", Passages: "docs", ToolCalls: "calls"}
	f.Scorers[0].Prompt = "{{gold}} {{said}} {{docs}} {{calls}}"
	if got := diff.Columns(f, f); !reflect.DeepEqual(got.Read, [][2]int{{1, 1}}) || got.Other != nil {
		t.Errorf("the columns are %+v", got)
	}
}

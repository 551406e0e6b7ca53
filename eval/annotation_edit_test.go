package eval_test

import (
	"slices"
	"testing"

	"assay/eval"
)

func TestTypingATagLeavesTheOthersWhole(t *testing.T) {
	before := eval.Annotation{Tags: []string{"rude", "退款、换货"}}
	after, err := before.With(eval.FieldTags, before.Field(eval.FieldTags)+"，太长、过时")
	if want := []string{"rude", "退款、换货", "太长", "过时"}; err != nil || !slices.Equal(after.Tags, want) {
		t.Errorf("got %q, %v", after.Tags, err)
	}
}

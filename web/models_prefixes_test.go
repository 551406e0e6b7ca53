package web_test

import (
	"fmt"
	"testing"

	"assay/store"
)

func TestAModelsPrefixesAreSavedAsTyped(t *testing.T) {
	t.Parallel()
	r := newTaskRig(t)
	address := fmt.Sprintf("/w/1/models/%d", must(r.Workspace.Models(t.Context()))[0].ID)
	b := r.As(store.Admin).Browser()
	b.Open(address)
	b.Click("#model-form summary")
	b.Fill("[name=passage_prefix]", "passage: ")
	b.Audit("model-prefixes")
	b.Press("Save model")
	b.WaitText("body", "has been saved")
	if model := must(r.Workspace.Models(t.Context()))[0]; model.PassagePrefix != "passage: " || model.QueryPrefix != "" {
		t.Errorf("saved %q and %q", model.PassagePrefix, model.QueryPrefix)
	}
}

package draft

import (
	"cmp"
	"strings"

	"assay/eval"
)

// KnowledgeForm is a variant's retrieval. A blank field stands for the baseline's value.
type KnowledgeForm struct {
	Name string `form:"name"`
	TopK string `form:"top_k"`
}

// BaselineKnowledge returns the baseline's retrieval, with its number of passages filled in.
func (d *Draft) BaselineKnowledge() eval.Knowledge {
	k := *cmp.Or(d.Baseline().Knowledge, &eval.Knowledge{})
	k.TopK, k.Version = cmp.Or(k.TopK, eval.DefaultTopK), 0
	return k
}

// changedKnowledge returns the baseline's retrieval with another knowledge base or number of passages. It is whole,
// because a variant's knowledge replaces the baseline's.
func (d *Draft) changedKnowledge(name string, topK int) eval.Knowledge {
	k := d.BaselineKnowledge()
	if name != "" && name != k.Name {
		k = eval.Knowledge{Name: name, TopK: k.TopK}
	}
	k.TopK = cmp.Or(topK, k.TopK)
	return k
}

// canShowKnowledge reports whether a KnowledgeForm can hold a variant's knowledge, which may be nil.
func (d *Draft) canShowKnowledge(k *eval.Knowledge) bool {
	return k == nil || *k == d.changedKnowledge(k.Name, k.TopK)
}

func (r *specReader) knowledge(path string, form KnowledgeForm) *eval.Knowledge {
	if form.Name == "" && strings.TrimSpace(form.TopK) == "" {
		return nil
	}
	return new(r.changedKnowledge(form.Name, int(r.Count(path+".top_k", form.TopK))))
}

func (f formFiller) knowledge(path string, k *eval.Knowledge) (form KnowledgeForm) {
	if k == nil {
		return form
	}
	baseline := f.BaselineKnowledge()
	if k.Name != baseline.Name {
		form.Name = k.Name
	}
	if k.TopK != baseline.TopK || form.Name == "" {
		form.TopK = NumberValue(k.TopK)
	}
	form.TopK = f.typed(path+".top_k", form.TopK)
	return form
}

// suggestedName names a variant after its retrieval, in the words of a task file. It is "" if nothing is changed.
func (k KnowledgeForm) suggestedName() string {
	if topK := strings.TrimSpace(k.TopK); topK != "" {
		return strings.TrimSpace(k.Name + " top_k " + topK)
	}
	return k.Name
}

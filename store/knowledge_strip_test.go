package store

import (
	"errors"
	"testing"
	"time"

	"assay/eval"
)

func TestADeletedDocumentLeavesTheIndexAtOnceAndOtherEmbeddingsStay(t *testing.T) {
	s, ctx := newShelf(t), t.Context()
	doc := s.write(0, "a", "Tea costs two.")
	s.write(0, "b", "Milk is free.")
	index := s.pin()
	s.check(index.SaveEmbeddings(ctx, eval.Model{}, []string{"Tea costs two.", "Milk is free."}, [][]float32{{1}, {1}}))
	s.check(s.DeleteDocument(ctx, s.base, doc))
	for range 2 {
		s.purge()
		s.wantCounts(map[string]int64{"passages WHERE text != '' OR document != ''": 0, "embeddings": 1, indexTables: 0})
	}
	_, searchErr := index.Search(ctx, "milk", 1)
	_, readErr := index.Passages(ctx, []int{1})
	if !errors.Is(searchErr, errVersionPurged) || !errors.Is(readErr, errVersionPurged) {
		t.Errorf("a search under way gets %v and %v", searchErr, readErr)
	}

	if got := s.search(s.pin(), "milk", 3); len(got) != 1 {
		t.Errorf("got %q", got)
	}
	s.purgeLater()
	s.wantCounts(map[string]int64{"knowledge_versions": 1, "passages": 1, "embeddings": 1, indexTables: 1})
}

func TestTextThatWasEditedOutIsDueToGoAfterTheGrace(t *testing.T) {
	s := newShelf(t)
	doc := s.write(0, "a", "Tea.")
	index := s.pin()
	s.write(doc, "a", "Coffee.")
	s.purge()
	due, err := s.db.NextPurge(t.Context())
	if s.check(err); len(s.search(index, "tea", 1)) != 1 || due.Before(time.Now()) || time.Until(due) > pinGrace+time.Second {
		t.Errorf("the next purge is due at %v", due)
	}
	s.purgeLater()
	s.wantCounts(map[string]int64{"passages": 0, indexTables: 0})
	if due, err := s.db.NextPurge(t.Context()); err != nil || !due.IsZero() {
		t.Errorf("with nothing left, the next purge is due at %v (%v)", due, err)
	}
}

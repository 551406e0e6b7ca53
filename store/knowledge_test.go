package store

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/knowledge"
)

// shelf is a new database with one knowledge base, named "Help".
type shelf struct {
	Workspace
	t    testing.TB
	base int64
}

func newShelf(t testing.TB) *shelf {
	db, err := Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &shelf{Workspace: db.In(DefaultWorkspaceID), t: t}
	t.Cleanup(func() { s.check(db.Close()) })
	s.base = s.id(s.SaveKnowledgeBase(t.Context(), eval.KnowledgeBase{Name: "Help"}))
	return s
}

func (s *shelf) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *shelf) id(id int64, err error) int64 {
	s.t.Helper()
	s.check(err)
	return id
}

func (s *shelf) write(id int64, name, text string) int64 {
	s.t.Helper()
	return s.id(s.SaveDocument(s.t.Context(), s.base, id, knowledge.Document{Name: name, Text: text}))
}

func (s *shelf) pin() *Index {
	s.t.Helper()
	index, err := s.Index(s.t.Context(), s.id(s.PinKnowledge(s.t.Context(), "Help")))
	s.check(err)
	return index
}

func (s *shelf) search(index *Index, query string, k int) (texts []string) {
	s.t.Helper()
	ranking, err := index.Search(s.t.Context(), query, k)
	s.check(err)
	passages, err := index.Passages(s.t.Context(), ranking)
	s.check(err)
	for _, passage := range passages {
		texts = append(texts, passage.Text)
	}
	return texts
}

// purgeLater purges as if the grace of every pin had passed.
func (s *shelf) purgeLater() {
	s.t.Helper()
	_, err := s.db.write.Exec(`UPDATE knowledge_versions SET pinned_at = 0`)
	s.check(err)
	s.purge()
}

func (s *shelf) purge() { s.check(s.db.Purge(s.t.Context(), func() []int64 { return nil })) }

func (s *shelf) wantCounts(want map[string]int64) {
	s.t.Helper()
	for from, count := range want {
		if got := s.id(one(s.t.Context(), s.db.read, value[int64], `SELECT count(*) FROM `+from)); got != count {
			s.t.Errorf("%s: got %d rows, want %d", from, got, count)
		}
	}
}

const indexTables = `sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL%'`

func retrievingFrom(version int64) *eval.Frozen {
	variant := eval.Variant{App: eval.App{Knowledge: &eval.Knowledge{Version: version}}}
	return &eval.Frozen{Variants: []eval.Variant{variant, variant}}
}

func TestTheSameContentPinsTheSameVersion(t *testing.T) {
	s := newShelf(t)
	if _, err := s.PinKnowledge(t.Context(), "Help"); eval.ProblemsIn(err) == nil {
		t.Errorf("an empty base: got %v", err)
	}
	doc := s.write(0, "a", "Tea.")
	first := s.pin().version
	s.write(doc, "a", "Coffee.")
	if s.pin().version == first {
		t.Error("an edit kept the version")
	}
	s.write(doc, "a", "Tea.")
	fromFiles := s.id(s.PinDocuments(t.Context(), []knowledge.Document{{Name: "a", Text: "Tea."}}))
	if reverted, unchanged := s.pin().version, s.pin().version; reverted != first || unchanged != first || fromFiles != first {
		t.Error("the same content gave a new version")
	}
}

func TestATaskHoldsItsVersionUntilItIsPurged(t *testing.T) {
	s, ctx := newShelf(t), t.Context()
	doc := s.write(0, "a", "Tea costs two.\n\nMilk is free.")
	index := s.pin()
	s.check(index.SaveEmbeddings(ctx, eval.Model{}, []string{"Tea costs two.", "Milk is free."}, [][]float32{{1}, {1}}))
	task := s.id(s.StartTask(ctx, Submission{Spec: eval.Spec{Name: "t"}}, retrievingFrom(index.version)))

	s.write(doc, "a", "Tea costs three.")
	s.pin()
	s.check(s.DeleteKnowledgeBase(ctx, s.base))
	s.purgeLater()
	if got := s.search(index, "tea", 3); !slices.Equal(got, []string{"Tea costs two."}) {
		t.Errorf("got %q", got)
	}
	s.wantCounts(map[string]int64{"documents": 0, "passages": 2, "embeddings": 2, indexTables: 1})

	s.check(s.DeleteTask(ctx, task))
	s.purgeLater()
	s.wantCounts(map[string]int64{"knowledge_versions": 0, "passages": 0, "embeddings": 0, indexTables: 0})
	_, err := s.StartTask(ctx, Submission{Spec: eval.Spec{Name: "late"}}, retrievingFrom(index.version))
	if eval.ProblemsIn(err) == nil {
		t.Errorf("starting on a purged version: got %v", err)
	}
}

func TestPurgeSparesAVersionThatWasJustPinned(t *testing.T) {
	s := newShelf(t)
	doc := s.write(0, "a", "Tea.")
	s.pin()
	s.purgeLater()
	index := s.pin()
	s.write(doc, "a", "Coffee.")
	s.pin()
	s.purge()
	s.id(s.StartTask(t.Context(), Submission{Spec: eval.Spec{Name: "t"}}, retrievingFrom(index.version)))
}

func TestInterruptedIndexingLeavesNothingInUse(t *testing.T) {
	s := newShelf(t)
	s.write(0, "a", strings.Repeat("Tea.\n\n", 2*indexBatchPassages)+"Coffee.")
	_, err := s.db.write.Exec(`CREATE TRIGGER interrupt BEFORE INSERT ON passages
		WHEN new.id = 1000400 BEGIN SELECT raise(ABORT, 'disk full'); END`)
	s.check(err)
	if _, err := s.PinKnowledge(t.Context(), "Help"); err == nil {
		t.Fatal("the pin went through")
	}
	s.wantCounts(map[string]int64{"passages": indexBatchPassages})
	if got := s.search(s.pin(), "coffee", 3); len(got) != 1 {
		t.Errorf("got %q", got)
	}
	s.purge()
	s.wantCounts(map[string]int64{"passages": 2*indexBatchPassages + 1, indexTables: 1})
}

func TestRenamesAreFollowed(t *testing.T) {
	s, ctx := newShelf(t), t.Context()
	model := s.id(s.SaveModel(ctx, eval.Model{Name: "old"}, nil))
	app := s.id(s.SaveApplication(ctx, eval.App{Name: "bot", Knowledge: &eval.Knowledge{Name: "Help"}}, nil))
	s.id(s.SaveKnowledgeBase(ctx, eval.KnowledgeBase{ID: s.base, Name: "Manual", EmbeddingModel: "old"}))
	s.id(s.SaveModel(ctx, eval.Model{ID: model, Name: "new"}, nil))
	base, err := s.KnowledgeBase(ctx, s.base)
	s.check(err)
	saved, err := s.Application(ctx, app)
	if err != nil || base.EmbeddingModel != "new" || saved.Knowledge.Name != "Manual" {
		t.Errorf("got %+v, %+v, %v", base, saved.Knowledge, err)
	}
}

func TestKnowledgeStaysInItsWorkspace(t *testing.T) {
	s, ctx := newShelf(t), t.Context()
	doc, other := s.write(0, "a", "Tea."), s.db.In(2)
	_, readErr := other.Document(ctx, s.base, doc)
	_, writeErr := other.SaveDocument(ctx, s.base, doc, knowledge.Document{Name: "b", Text: "Milk."})
	_, indexErr := other.Index(ctx, s.pin().version)
	for i, err := range []error{
		readErr, writeErr, indexErr, other.DeleteDocument(ctx, s.base, doc), other.DeleteKnowledgeBase(ctx, s.base),
	} {
		if !errors.Is(err, eval.ErrNotFound) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}

func TestAFullKnowledgeBaseRefusesMore(t *testing.T) {
	s := newShelf(t)
	s.write(0, "a", strings.Repeat("a.\n\n", knowledge.MaxPassages))
	_, err := s.SaveDocument(t.Context(), s.base, 0, knowledge.Document{Name: "b", Text: "One more."})
	if eval.ProblemsIn(err) == nil || !strings.Contains(err.Error(), fmt.Sprint("at most ", knowledge.MaxPassages)) {
		t.Errorf("got %v", err)
	}
	s.wantCounts(map[string]int64{"documents": 1})
}

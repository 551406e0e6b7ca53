package jobs_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/eval"
	"assay/jobs"
)

func TestARefusedImportLeavesNoRows(t *testing.T) {
	r := newRig(t, 1)
	r.s.Close() // so that no purge runs in the background
	path := filepath.Join(t.TempDir(), "late.csv")
	r.ok(os.WriteFile(path, []byte("query,n\n"+strings.Repeat("Why?,1\n", 5000)+"Why?,1, or 2\n"), 0o600))
	if _, err := r.s.Imports.FromFile(t.Context(), r.w, jobs.Upload{Path: path, FileName: "late.csv"}); eval.ProblemsIn(err) == nil {
		t.Fatalf("the import ended with %v", err)
	}
	var rows int
	if r.ok(r.sql().QueryRow(`SELECT count(*) FROM rows`).Scan(&rows)); rows > 0 {
		t.Errorf("%d rows are left", rows)
	}
}

func TestASetThatHoldsOtherRowsThanItsFileGivesIsNotReused(t *testing.T) {
	const file = "query,reference\nA?,a\nB?,b\n\n* A note\n"
	r := newRig(t, 1)
	old := r.importText("faq.csv", file)
	must(r.sql().Exec(`UPDATE set_versions SET details = json_set(details, '$.rows', 3)`))
	fresh := r.importText("faq.csv", file)
	if again := r.importText("faq.csv", file); fresh.ID == old.ID || fresh.Rows != 2 || again.ID != fresh.ID {
		t.Errorf("after set %d came %+v, and then set %d", old.ID, fresh, again.ID)
	}
	must(r.w.Set(t.Context(), old.ID))
}

func TestListsAreFoundInASetThatWasStoredWithoutTheirCount(t *testing.T) {
	r := newRig(t, 1)
	set := r.importText("cities.csv", "query,reference\nA?,['NYC']\nB?,[see above]\nC?,\"[1, 2]\"\nD?\n")
	must(r.sql().Exec(`UPDATE set_versions SET details = json_remove(details, '$.list_references')`))
	r.restart()
	if got := must(r.w.Set(t.Context(), set.ID)).ListReferences; got != 2 {
		t.Errorf("%d references are lists", got)
	}
}

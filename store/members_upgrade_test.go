package store_test

import (
	"crypto/sha256"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"assay/store"
)

// Adding the viewer role made the table of members again, and tokens are deleted with their membership.
func TestMembersAndTokensFromBeforeTheViewerRoleAreKept(t *testing.T) {
	ctx, dir, hash := t.Context(), t.TempDir(), sha256.Sum256([]byte("assay_old"))
	raw := must(sql.Open("sqlite", filepath.Join(dir, store.FileName)))
	defer raw.Close()
	files := must(filepath.Glob("migrations/*.sql"))
	for _, file := range files[:27] {
		must(raw.Exec(string(must(os.ReadFile(file)))))
	}
	must(raw.Exec(`
		CREATE TABLE goose_db_version (version_id, is_applied);
		INSERT INTO goose_db_version VALUES (27, 1);
		INSERT INTO users (id, name, password_hash, created_at) VALUES (1, 'admin', 'hash', 0), (2, 'pipeline', 'hash', 0);
		INSERT INTO members VALUES (1, 1, 'admin'), (2, 1, 'analyst');
		INSERT INTO tokens VALUES (7, ?, 2, 1, 'ci', 0, NULL)`, hash[:]))
	succeed(t, raw.Close())

	db := must(store.Open(ctx, dir))
	defer db.Close()
	if token := must(db.UseToken(ctx, "assay_old")); token.ID != 7 || token.User.Name != "pipeline" {
		t.Errorf("the token is %+v", token)
	}
	if got := must(db.Memberships(ctx, 2)); !slices.Equal(got, []store.Membership{{WorkspaceID: 1, Workspace: "Default", Role: store.Analyst}}) {
		t.Errorf("the memberships are %v", got)
	}
	succeed(t, db.In(1).SetRole(ctx, 2, store.Viewer))
	succeed(t, db.In(1).RemoveMember(ctx, 2))
	if _, err := db.UseToken(ctx, "assay_old"); err == nil {
		t.Error("the token outlived its membership")
	}
}

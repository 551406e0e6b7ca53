package storetest

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"assay/store"
)

// Dump returns as text a workspace's row in every table that has a workspace_id, with its name, its specs and
// its members' accounts. Two dumps differ if the workspace was changed in between.
func Dump(t testing.TB, db *store.DB, workspaceID int64) string {
	t.Helper()
	raw, err := sql.Open("sqlite", filepath.Join(db.Dir(), store.FileName))
	if err != nil {
		t.Fatal(err)
	}
	defer raw.Close()
	queries := append(column(t, raw, `
		SELECT 'SELECT json_array(''' || t.name || ''', ' || group_concat('quote("' || c.name || '")') || ') FROM ' ||
			t.name || ' WHERE workspace_id = ?'
		FROM sqlite_schema AS t, pragma_table_info(t.name) AS c
		WHERE t.type = 'table' AND c.name != 'used_at' GROUP BY t.name HAVING max(c.name = 'workspace_id')`),
		`SELECT json_array(name, deleted) FROM workspaces WHERE id = ?`,
		`SELECT json_array(spec, guidelines) FROM task_specs JOIN tasks ON id = task_id WHERE workspace_id = ?`,
		`SELECT json_array(name, password_hash, disabled) FROM users JOIN members ON id = user_id WHERE workspace_id = ?`)
	var dump strings.Builder
	for _, query := range queries {
		for _, row := range column(t, raw, query, workspaceID) {
			fmt.Fprintln(&dump, row)
		}
	}
	return dump.String()
}

func column(t testing.TB, raw *sql.DB, query string, args ...any) (values []string) {
	t.Helper()
	rows, err := raw.QueryContext(t.Context(), query, args...)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	for rows.Next() {
		values = append(values, "")
		if err := rows.Scan(&values[len(values)-1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := rows.Err(); err != nil {
		t.Fatal(err)
	}
	return values
}

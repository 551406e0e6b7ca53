package store_test

import (
	"database/sql"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"assay/store"
	"assay/store/storetest"
)

var update = flag.Bool("update", false, "write new_database.sql from the migrations")

func TestANewDatabaseIsWhatTheMigrationsMake(t *testing.T) {
	migrated := must(sql.Open("sqlite", ":memory:"))
	defer migrated.Close()
	migrated.SetMaxOpenConns(1)
	files := must(filepath.Glob("migrations/*.sql"))
	for _, file := range files {
		must(migrated.Exec(string(must(os.ReadFile(file)))))
	}
	want := asScript(t, migrated)
	if *update {
		format, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(files[len(files)-1]), "0"), "_")
		succeed(t, os.WriteFile("new_database.sql", fmt.Appendf(nil,
			"-- Code generated from the migrations by go test ./store -run NewDatabase -update. DO NOT EDIT.\n"+
				"%sINSERT INTO goose_db_version (version_id, is_applied) VALUES (%s, 1);\n", want, format), 0o644))
		return
	}
	created := must(sql.Open("sqlite", filepath.Join(storetest.Open(t).Dir(), store.FileName)))
	defer created.Close()
	if got := asScript(t, created); got != want {
		t.Errorf("a new database is\n%s\nand the migrations make\n%s", got, want)
	}
}

// asScript returns the statements that make a database's tables, and then those that fill them.
func asScript(t *testing.T, db *sql.DB) string {
	const ours = ` t.name NOT LIKE 'sqlite_%' AND t.name != 'goose_db_version' `
	var script, queries string
	succeed(t, db.QueryRow(`SELECT group_concat(sql || ';' || char(10), '' ORDER BY rowid) FROM sqlite_schema AS t
		WHERE`+ours).Scan(&script))
	succeed(t, db.QueryRow(`SELECT group_concat(query, ' UNION ALL ' ORDER BY name) FROM (
		SELECT t.name, format('SELECT ''INSERT INTO %s VALUES ('' || concat_ws('', '', %s) || '');'' AS line FROM %s',
			t.name, group_concat('quote("' || c.name || '")' ORDER BY cid), t.name) AS query
		FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' AND`+ours+`GROUP BY t.name)`).Scan(&queries))
	var rows string
	succeed(t, db.QueryRow(`SELECT group_concat(line || char(10), '') FROM (`+queries+`)`).Scan(&rows))
	return script + rows
}

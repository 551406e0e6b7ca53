package setedit_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"assay/eval"
	"assay/eval/sheet"
	"assay/jobs/setedit"
	"assay/store"
	"assay/store/storetest"
)

type (
	edit    = setedit.Edit
	cells   = setedit.Cells
	changes = []setedit.RowChange
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// bench is a workspace with one set.
type bench struct {
	testing.TB
	db  *store.DB
	w   store.Workspace
	set eval.Set
}

// newBench stores a CSV file as an import does.
func newBench(t testing.TB, csv string) *bench {
	b := &bench{TB: t, db: storetest.Open(t)}
	b.w = b.db.In(store.DefaultWorkspaceID)
	table, writer := must(sheet.Open(b.file(csv, false).Path, "faq.csv", sheet.Options{})), must(b.w.NewSet(t.Context()))
	defer table.Close()
	stats := must(table.Read(t.Context(), func(number int, cells []string) error { return writer.AddRow(t.Context(), number, cells) }))
	b.set = must(writer.Finish(t.Context(), eval.Set{
		Name: "faq", FileName: "faq.csv", Columns: stats.Columns, Roles: stats.Roles,
		WithoutReference: stats.WithoutReference, ListReferences: stats.ListReferences,
	}))
	return b
}

func numberedCSV(rows int, reference func(int) string) string {
	var csv strings.Builder
	csv.WriteString("query,reference,output\n")
	for i := range rows {
		fmt.Fprintf(&csv, "Question %d?,%s,An answer of some length to question %[1]d\n", i, reference(i))
	}
	return csv.String()
}

func (b *bench) file(csv string, replace bool) setedit.File {
	path := filepath.Join(b.TempDir(), "new.csv")
	if err := os.WriteFile(path, []byte(csv), 0o600); err != nil {
		b.Fatal(err)
	}
	return setedit.File{Path: path, Name: "new.csv", Replace: replace}
}

func (b *bench) apply(e edit) { b.set = must(setedit.Apply(b.Context(), b.w, b.set.ID, e)) }

func (b *bench) applyFile(csv string, replace bool) setedit.FileChange {
	change := must(setedit.ApplyFile(b.Context(), b.w, b.set.ID, nil, b.file(csv, replace)))
	b.set = change.Set
	return change
}

func spell(rows []eval.Row) string {
	var spelled []string
	for _, row := range rows {
		spelled = append(spelled, fmt.Sprint(row.Number, ":", strings.Join(row.Cells, "|")))
	}
	return strings.Join(spelled, " ")
}

// rows spells a version's rows like "2:a|b 3:c|d".
func (b *bench) rows(version int) string {
	set := must(b.w.SetVersion(b.Context(), b.set.ID, version))
	return spell(must(b.w.SetRows(b.Context(), set, 0, set.Rows)))
}

func (b *bench) stored(table string) (count int) {
	raw := must(sql.Open("sqlite", filepath.Join(b.db.Dir(), store.FileName)))
	defer raw.Close()
	if err := raw.QueryRow(`SELECT count(*) FROM ` + table).Scan(&count); err != nil {
		b.Fatal(err)
	}
	return count
}

func (b *bench) want(what string, got, want any) {
	b.Helper()
	if !reflect.DeepEqual(got, want) {
		b.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func (b *bench) wantRefused(err error, want string) {
	b.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		b.Errorf("the error is %v, want %q", err, want)
	}
	b.want("the newest version after "+want, must(b.w.Set(b.Context(), b.set.ID)).Version, b.set.Version)
}

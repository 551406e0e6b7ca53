package main

import (
	"archive/zip"
	"database/sql"
	"os"
	"regexp"
	"strings"
	"testing"

	"assay/eval/llm/llmtest"
)

// The archive holds a task file, its set, and the data directory of a released assay run that was killed on it.
func TestTaskInterruptedUnderTheReleaseIsContinued(t *testing.T) {
	const rows = 30
	f, provider := newFolder(t), llmtest.New(t, answer)
	files := must(zip.OpenReader("../../jobs/testdata/formats/7.zip"))
	defer files.Close()
	if err := os.CopyFS(f.path("data"), files); err != nil {
		t.Fatal(err)
	}
	// The provider's address is the one thing that cannot be as it was.
	task := string(must(os.ReadFile(f.path("data/task.yaml"))))
	address := regexp.MustCompile(`http://[^"]+`).FindString(task)
	f.write("task.yaml", strings.ReplaceAll(task, address, provider.URL))
	f.write("faq.csv", string(must(os.ReadFile(f.path("data/faq.csv")))))
	db := must(sql.Open("sqlite", f.path("data/assay.db")))
	must(db.Exec(`UPDATE task_specs SET spec = replace(spec, ?1, ?2), frozen = replace(frozen, ?1, ?2)`, address, provider.URL))
	var outputs, done int
	err := db.QueryRow(`SELECT (SELECT count(*) FROM outputs WHERE id / 10000000 = tasks.id), done
		FROM tasks WHERE name = 'interrupted' AND status = 'running'`).Scan(&outputs, &done)
	if db.Close(); err != nil || done == 0 || outputs == rows {
		t.Fatalf("the archive's task has %d outputs, %d of them scored (%v)", outputs, done, err)
	}

	got := f.run(0, "--json").summary()
	if m := got.Variants[0].Metrics["correct"]; got.Name != "interrupted" || m.Scored != rows {
		t.Errorf("the task “%s” has %d scores", got.Name, m.Scored)
	}
	if left := rows - outputs + rows - done; provider.Calls() != left {
		t.Errorf("%d calls were made, where %d were left", provider.Calls(), left)
	}
}

package jobs_test

import (
	"os"
	"testing"

	"assay/eval/knowledge/extract"
	"assay/eval/python"
)

func TestMain(m *testing.M) {
	python.ServeIfWorker()
	extract.ServeIfWorker()
	os.Exit(m.Run())
}

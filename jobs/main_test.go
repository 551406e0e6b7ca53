package jobs_test

import (
	"os"
	"testing"

	"assay/eval/python"
)

func TestMain(m *testing.M) {
	python.ServeIfWorker()
	os.Exit(m.Run())
}

package web_test

import (
	"testing"

	"assay/eval/knowledge/extract"
	"assay/eval/python"
	"assay/web/webtest"
)

func TestMain(m *testing.M) {
	python.ServeIfWorker()
	extract.ServeIfWorker()
	defer webtest.StopChromium()
	m.Run()
}

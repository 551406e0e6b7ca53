package web_test

import (
	"testing"

	"assay/eval/python"
	"assay/web/webtest"
)

func TestMain(m *testing.M) {
	python.ServeIfWorker()
	defer webtest.StopChromium()
	m.Run()
}

package call_test

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/call/calltest"
	"assay/eval/llm"
	"assay/eval/llm/llmtest"
)

func TestAPrivateAuthorityIsTrustedOnceNamed(t *testing.T) {
	server := httptest.NewUnstartedServer(llmtest.Handler(nil))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	original := http.DefaultTransport
	t.Cleanup(func() {
		call.ForgetAuthorities()
		http.DefaultTransport = original
	})
	ask := func() (llm.Reply, error) {
		model := eval.Model{BaseURL: server.URL, Model: "m"}
		return llm.NewPool().Client(model, llmtest.Access("", eval.Limits{})).Chat(t.Context(), calltest.Hello(0))
	}
	trust := func(content []byte) error {
		path := filepath.Join(t.TempDir(), "ca.pem")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return call.TrustAuthorities(path)
	}
	_, err := ask()
	calltest.WantError(t, err, true, "not trusted", "ASSAY_CA_FILE")
	calltest.WantError(t, trust(server.Certificate().Raw), false, "PEM")
	if err := trust(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})); err != nil {
		t.Fatal(err)
	}
	if reply, err := ask(); reply.Text != "Hello" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

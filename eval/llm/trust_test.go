package llm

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
	"assay/eval/llm/llmtest"
)

func TestAPrivateAuthorityIsTrustedOnceNamed(t *testing.T) {
	server := httptest.NewUnstartedServer(llmtest.Handler(nil))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	original := http.DefaultTransport
	t.Cleanup(func() {
		authorities.Store(nil)
		http.DefaultTransport = original
	})
	ask := func() (Reply, error) {
		model := eval.Model{BaseURL: server.URL, Model: "m"}
		return NewPool().Client(model, llmtest.Access("", eval.Limits{})).Chat(t.Context(), hello(0))
	}
	trust := func(content []byte) error {
		path := filepath.Join(t.TempDir(), "ca.pem")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return TrustAuthorities(path)
	}
	_, err := ask()
	wantError(t, err, true, "not trusted", "ASSAY_CA_FILE")
	wantError(t, trust(server.Certificate().Raw), false, "PEM")
	if err := trust(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})); err != nil {
		t.Fatal(err)
	}
	if reply, err := ask(); reply.Text != "Hello" {
		t.Errorf("got %q, %v", reply.Text, err)
	}
}

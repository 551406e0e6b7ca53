package main

import (
	"bytes"
	"strings"
	"testing"
)

func TestBaseURLIsASchemeAndAHost(t *testing.T) {
	if got, err := (&serveCommand{BaseURL: "https://Assay.example.com:8443/"}).baseURL(); got != "https://assay.example.com:8443" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, address := range []string{"assay.example.com", "https://example.com/assay", "https://me:pw@example.com", "ftp://example.com"} {
		var out bytes.Buffer
		args := []string{"--base-url", address, "--addr", "127.0.0.1:0", "--data", t.TempDir()}
		if status := execute(t.Context(), args, &out, &out); status != exitBadInput || !strings.Contains(out.String(), "--base-url takes") {
			t.Errorf("%s: exit status %d: %s", address, status, &out)
		}
	}
}

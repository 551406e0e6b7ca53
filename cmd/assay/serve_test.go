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

func TestServeRefusesHalfASetupOfSingleSignOn(t *testing.T) {
	t.Setenv("ASSAY_BASE_URL", "https://assay.example.com")
	for args, want := range map[string]string{
		"--no-passwords": "needs --oidc-issuer",
		"--oidc-client-secret hush --oidc-client-id assay":                                       "needs --oidc-issuer",
		"--oidc-issuer http://127.0.0.1 --oidc-client-id assay --base-url=":                      "and --base-url",
		"--oidc-issuer id.example.com --oidc-client-id assay":                                    "--oidc-issuer takes",
		"--oidc-issuer http://127.0.0.1/.well-known/openid-configuration --oidc-client-id assay": "--oidc-issuer takes",
	} {
		var out bytes.Buffer
		status := execute(t.Context(), append(strings.Fields(args), "--addr", "127.0.0.1:0", "--data", t.TempDir()), &out, &out)
		if status != exitBadInput || !strings.Contains(out.String(), want) || strings.Contains(out.String(), "hush") {
			t.Errorf("%s: exit status %d: %s", args, status, &out)
		}
	}
}

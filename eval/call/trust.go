package call

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"os"
	"sync/atomic"

	"assay/eval/text"
)

// authorities are the certificate authorities that new pools trust. nil stands for the system's.
var authorities atomic.Pointer[x509.CertPool]

// TrustAuthorities makes the process trust the certificates in a PEM file as well as the system's: in pools made
// afterwards, and in http.DefaultTransport. Call it before any request is made.
func TrustAuthorities(path string) error {
	certificates, err := os.ReadFile(path)
	if err != nil {
		return text.Errorf("The file of certificate authorities cannot be read: %w.", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return text.Errorf("The system's certificate authorities cannot be read: %w.", err)
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return text.Errorf("The file %s holds no certificate. Give one in PEM form, which has a line with BEGIN CERTIFICATE.", path)
	}
	authorities.Store(roots)
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	http.DefaultTransport = transport
	return nil
}

package call

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"testing"
)

// The guard's tests call its checks directly: none of them opens a connection.
func TestGuardDial(t *testing.T) {
	for host, allowed := range map[string]bool{
		"127.0.0.1": true, "::1": true, "10.0.0.5": true, "192.168.1.9": true, "100.100.1.1": true, "203.0.113.7": true,
		"169.254.169.254": false, "169.254.170.2": false, "::ffff:169.254.169.254": false, "fe80::1%eth0": false,
		"64:ff9b::a9fe:a9fe": false, "fd00:ec2::254": false, "100.100.100.200": false, "168.63.129.16": false,
	} {
		if err := guardDial("tcp", net.JoinHostPort(host, "80"), nil); (err == nil) != allowed {
			t.Errorf("%s: %v", host, err)
		}
	}
}

func TestGuardLooksPastAProxy(t *testing.T) {
	guard := proxyGuard{
		proxy: http.ProxyURL(&url.URL{Scheme: "http", Host: "proxy.test"}),
		lookUp: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			if host == "disguised.test" {
				return []netip.Addr{netip.MustParseAddr("169.254.169.254")}, nil
			}
			return nil, errors.New("no such host")
		},
	}
	for host, allowed := range map[string]bool{
		"api.example.com": true, "disguised.test": false, "169.254.169.254": false, "0xa9fea9fe": false,
		"2852039166": false, "Metadata.Google.Internal.": false,
	} {
		if _, err := guard.choose(&http.Request{URL: &url.URL{Scheme: "http", Host: host}}); (err == nil) != allowed {
			t.Errorf("%s: %v", host, err)
		}
	}
}

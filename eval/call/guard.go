package call

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"assay/eval"
)

var errForbiddenAddress = errors.New("link-local and cloud metadata addresses are not allowed")

// metadataAddresses are the cloud metadata services that lie outside the link-local ranges.
var metadataAddresses = []netip.Addr{
	netip.MustParseAddr("100.100.100.200"), // Alibaba Cloud
	netip.MustParseAddr("168.63.129.16"),   // Azure
	netip.MustParseAddr("192.0.0.192"),     // Oracle Cloud
	netip.MustParseAddr("fd00:ec2::254"),   // AWS
	netip.MustParseAddr("fd00:ec2::23"),    // AWS, EKS pod identity
	netip.MustParseAddr("fd20:ce::254"),    // Google Cloud
}

var (
	metadataNames = []string{"metadata.google.internal", "metadata.goog", "metadata.tencentyun.com"}
	nat64         = netip.MustParsePrefix("64:ff9b::/96")
)

// checkAddress allows loopback and private addresses, where local models live.
func checkAddress(address netip.Addr) error {
	address = address.WithZone("").Unmap()
	if nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if address.IsLinkLocalUnicast() || address.IsMulticast() || slices.Contains(metadataAddresses, address) {
		return errForbiddenAddress
	}
	return nil
}

// checkHost judges a host by its spelling alone.
func checkHost(host string) error {
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return checkAddress(address)
	}
	// Some resolvers read a name that ends in a number as an address in octal or hexadecimal.
	_, err := strconv.ParseUint(host[strings.LastIndexByte(host, '.')+1:], 0, 64)
	if err == nil || slices.Contains(metadataNames, host) {
		return errForbiddenAddress
	}
	return nil
}

// guardDial sees the address that a name resolved to, so no DNS answer gets round it.
func guardDial(_, address string, _ syscall.RawConn) error {
	resolved, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	return checkAddress(resolved.Addr())
}

// proxyGuard checks the destinations of calls that go through a proxy, where guardDial sees only the proxy.
type proxyGuard struct {
	proxy  func(*http.Request) (*url.URL, error)
	lookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)
	// allowed holds, by host, the time until which it needs no new look-up.
	allowed sync.Map
}

func newProxyGuard() *proxyGuard {
	return &proxyGuard{proxy: http.ProxyFromEnvironment, lookUp: net.DefaultResolver.LookupNetIP}
}

func (g *proxyGuard) choose(request *http.Request) (*url.URL, error) {
	proxy, err := g.proxy(request)
	if proxy == nil {
		return nil, err
	}
	host := request.URL.Hostname()
	if until, ok := g.allowed.Load(host); ok && time.Now().Before(until.(time.Time)) {
		return proxy, nil
	}
	if err := checkHost(host); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(request.Context(), 2*time.Second)
	defer cancel()
	// Behind many proxies no outside name resolves, so a failed look-up refuses nothing.
	addresses, _ := g.lookUp(ctx, "ip", host)
	for _, address := range addresses {
		if err := checkAddress(address); err != nil {
			return nil, err
		}
	}
	g.allowed.Store(host, time.Now().Add(time.Minute))
	return proxy, nil
}

// checkRedirect follows only a redirect that repeats the request at the same origin.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	if len(via) > 5 || next.Method != first.Method || eval.Origin(next.URL.String()) != eval.Origin(first.URL.String()) {
		return http.ErrUseLastResponse
	}
	return nil
}

package web

import (
	"crypto/subtle"
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/time/rate"

	"assay/eval"
	"assay/store"
)

var errTooManyAttempts = refusal{http.StatusTooManyRequests, "Too many attempts. Wait a minute, then try again."}

// guesser is whom an allowance of password attempts belongs to. No allowance belongs to a name alone,
// so a stranger who uses theirs up locks out nobody else.
type guesser struct {
	// peer is the other end of the connection, and client the address for which it claims to forward.
	peer, client string
	name         string
	// mark stands in for the addresses in a browser that has signed in to the account before.
	mark string
}

type allowance struct {
	guesser guesser
	burst   int
	every   time.Duration
}

// attempts limits password attempts, in bounded memory.
type attempts struct {
	mu       sync.Mutex
	limiters *simplelru.LRU[guesser, *rate.Limiter]
}

func newAttempts() *attempts {
	limiters, _ := simplelru.NewLRU[guesser, *rate.Limiter](10_000, nil) // fails only for a size below 1
	return &attempts{limiters: limiters}
}

// take spends an attempt from each allowance in turn, and stops at the first that has none.
func (a *attempts) take(allowances []allowance) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, allowance := range allowances {
		limiter, ok := a.limiters.Get(allowance.guesser)
		if !ok {
			limiter = rate.NewLimiter(rate.Every(allowance.every), allowance.burst)
			a.limiters.Add(allowance.guesser, limiter)
		}
		if !limiter.Allow() {
			return false
		}
	}
	return true
}

func (a *attempts) forgive(who guesser) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.limiters.Remove(who)
}

// allowancesOf lists the narrowest first. The last bounds a peer that makes up its forwarded addresses.
func allowancesOf(r *http.Request, name, mark string) []allowance {
	const burst, every = 5, 30 * time.Second
	if mark != "" {
		return []allowance{{guesser{mark: mark}, burst, every}}
	}
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	forwarded, _ := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	peer, client := network(remote.Addr()), network(forwarded)
	return []allowance{
		{guesser{peer: peer, client: client, name: ":" + strings.ToLower(eval.Shorten(name, eval.MaxNameLength))}, burst, every},
		{guesser{peer: peer, client: client}, 30, 10 * time.Second},
		{guesser{peer: peer}, 100, time.Second},
	}
}

// network counts an IPv6 /64 as one address, since one machine can have all of it.
func network(address netip.Addr) string {
	address = address.Unmap()
	prefix, _ := address.Prefix(min(address.BitLen(), 64))
	return prefix.String()
}

// attempt runs a check of an account's password, unless the sender has had too many.
func (s *Server) attempt(r *request, name string, check func() error) error {
	mark, err := s.db.BrowserMark(r.ctx, name)
	if err != nil {
		return err
	}
	if subtle.ConstantTimeCompare([]byte(mark), []byte(r.cookie(browserCookie))) == 0 {
		mark = ""
	}
	allowances := allowancesOf(r.Request(), name, mark)
	if !s.attempts.take(allowances) {
		r.Response().Header().Set("Retry-After", "30")
		return errTooManyAttempts
	}
	err = check()
	if err == nil {
		s.attempts.forgive(allowances[0].guesser)
	} else if errors.Is(err, store.ErrWrongPassword) {
		s.log.Warn("wrong password", "from", r.Request().RemoteAddr)
	}
	return err
}

package web

import (
	"context"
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
	"assay/eval/text"
	"assay/store"
)

var errTooManyAttempts = refusal{http.StatusTooManyRequests, text.New("Too many attempts. Wait a minute, then try again.")}

// attemptSource is who gets an allowance of wrong passwords. It is never an account's name alone,
// so that a stranger who uses up an allowance cannot lock the account's owner out.
type attemptSource struct {
	// peer is the other end of the connection, and client the address for which it claims to forward.
	peer, client string
	name         string
	// mark stands in for the addresses in a browser that has signed in to the account before.
	mark string
}

type allowance struct {
	attemptSource attemptSource
	burst         int
	every         time.Duration
}

func (a allowance) newLimiter() *rate.Limiter { return rate.NewLimiter(rate.Every(a.every), a.burst) }

// attempts limits wrong passwords, in bounded memory. A right one costs nothing.
type attempts struct {
	mu      sync.Mutex
	budgets *simplelru.LRU[attemptSource, *attemptsLeft]
	// ended is closed, and replaced, whenever a check ends.
	ended chan struct{}
}

// attemptsLeft is what is left of an allowance.
type attemptsLeft struct {
	left *rate.Limiter
	// checking counts the passwords being checked, each of which may turn out to be wrong.
	checking int
}

func newAttempts() *attempts {
	budgets, _ := simplelru.NewLRU[attemptSource, *attemptsLeft](10_000, nil) // fails only for a size below 1
	return &attempts{budgets: budgets, ended: make(chan struct{})}
}

// begin sets an attempt aside in each allowance, or returns errTooManyAttempts if one is used up.
// Where all that is left is set aside already, it waits to see how those checks end.
func (a *attempts) begin(ctx context.Context, allowances []allowance) ([]*attemptsLeft, error) {
	for {
		budgets, ended, err := a.tryBegin(allowances)
		if ended == nil {
			return budgets, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ended:
		}
	}
}

// tryBegin returns a channel to wait on where begin must wait.
func (a *attempts) tryBegin(allowances []allowance) (budgets []*attemptsLeft, wait <-chan struct{}, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, allowance := range allowances {
		budget, ok := a.budgets.Get(allowance.attemptSource)
		if !ok {
			budget = &attemptsLeft{left: allowance.newLimiter()}
			a.budgets.Add(allowance.attemptSource, budget)
		}
		switch left := int(budget.left.Tokens()); {
		case left < 1:
			return nil, nil, errTooManyAttempts
		case left <= budget.checking:
			return nil, a.ended, nil
		}
		budgets = append(budgets, budget)
	}
	for _, budget := range budgets {
		budget.checking++
	}
	return budgets, nil, nil
}

// end spends the attempt if the password was wrong. A right one restores the narrowest allowance.
func (a *attempts) end(budgets []*attemptsLeft, narrowest allowance, outcome error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, budget := range budgets {
		budget.checking--
		if errors.Is(outcome, store.ErrWrongPassword) {
			budget.left.Reserve()
		}
	}
	if outcome == nil {
		budgets[0].left = narrowest.newLimiter()
	}
	close(a.ended)
	a.ended = make(chan struct{})
}

// allowancesOf lists the allowances that an attempt counts against, the narrowest first. The last one limits
// a peer that invents its forwarded addresses.
func allowancesOf(r *http.Request, name, mark string) []allowance {
	const burst, every = 5, 30 * time.Second
	if mark != "" {
		return []allowance{{attemptSource{mark: mark}, burst, every}}
	}
	remote, _ := netip.ParseAddrPort(r.RemoteAddr)
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	forwarded, _ := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndex(hops, ",")+1:]))
	peer, client := network(remote.Addr()), network(forwarded)
	return []allowance{
		{attemptSource{peer: peer, client: client, name: ":" + strings.ToLower(eval.Shorten(name, eval.MaxNameLength))}, burst, every},
		{attemptSource{peer: peer, client: client}, 30, 10 * time.Second},
		{attemptSource{peer: peer}, 100, time.Second},
	}
}

// network counts an IPv6 /64 as one address, since one machine can have all of it.
func network(address netip.Addr) string {
	address = address.Unmap()
	prefix, _ := address.Prefix(min(address.BitLen(), 64))
	return prefix.String()
}

// attempt runs a check of an account's password, unless the sender has sent too many wrong ones.
func (s *Server) attempt(r *request, name string, check func() error) error {
	mark, err := s.db.BrowserMark(r.ctx, name)
	if err != nil {
		return err
	}
	if subtle.ConstantTimeCompare([]byte(mark), []byte(r.cookie(browserCookie))) == 0 {
		mark = ""
	}
	allowances := allowancesOf(r.Request(), name, mark)
	accounts, err := s.attempts.begin(r.ctx, allowances)
	if err != nil {
		r.Response().Header().Set("Retry-After", "30")
		return err
	}
	outcome := store.ErrWrongPassword // which is what a check that panics counts as
	defer func() { s.attempts.end(accounts, allowances[0], outcome) }()
	if outcome = check(); errors.Is(outcome, store.ErrWrongPassword) {
		s.log.Warn("wrong password", "from", r.Request().RemoteAddr)
	}
	return outcome
}

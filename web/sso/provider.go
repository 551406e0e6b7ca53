// Package sso signs people in at an OpenID Connect provider, by the code flow with PKCE, state and nonce.
package sso

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"assay/eval"
	"assay/store"
)

// CallbackPath is where the provider sends people back to.
const CallbackPath = "/sign-in/sso/callback"

const requestTimeout = 15 * time.Second

// Config is how the server is registered at a provider.
type Config struct {
	// Name is what pages call the provider.
	Name, Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret eval.Secret
	// BaseURL is the address at which people reach the server.
	BaseURL string
	// Scopes are asked for beside openid, profile and email.
	Scopes []string
	// GroupsClaim names the claim that lists a person's groups. The default is "groups".
	GroupsClaim string
}

// Provider is one provider. It is first contacted when it is needed, so the server starts while it is down.
type Provider struct {
	Config
	client     *http.Client
	discovered atomic.Pointer[endpoints]
}

type endpoints struct {
	*oidc.Provider
	oauth *oauth2.Config
}

// New returns a provider without contacting it.
func New(config Config) *Provider {
	config.GroupsClaim = cmp.Or(config.GroupsClaim, "groups")
	return &Provider{Config: config, client: &http.Client{Timeout: requestTimeout}}
}

// Check reports whether the provider's configuration can be read.
func (p *Provider) Check(ctx context.Context) error {
	_, err := p.discover(ctx)
	return err
}

func (p *Provider) discover(ctx context.Context) (*endpoints, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer)
	if err != nil {
		// The error quotes the reply, which may be a whole page.
		return nil, fmt.Errorf("read the provider's configuration: %s", eval.Shorten(err.Error(), 400))
	}
	scopes := []string{oidc.ScopeOpenID, "profile", "email"}
	for _, scope := range p.Scopes {
		if !slices.Contains(scopes, scope) {
			scopes = append(scopes, scope)
		}
	}
	found := &endpoints{provider, &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: string(p.ClientSecret), Endpoint: provider.Endpoint(),
		RedirectURL: p.BaseURL + CallbackPath, Scopes: scopes,
	}}
	p.discovered.Store(found)
	return found, nil
}

// Attempt is what the server must remember between sending a person to the provider and their return.
type Attempt struct {
	// State comes back with the person.
	State           string
	nonce, verifier string
}

// Begin returns the provider's address for a new attempt.
// With ask, the provider is told to ask who is there even if it knows the browser.
func (p *Provider) Begin(ctx context.Context, ask bool) (string, Attempt, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return "", Attempt{}, err
	}
	attempt := Attempt{State: rand.Text(), nonce: rand.Text(), verifier: oauth2.GenerateVerifier()}
	options := []oauth2.AuthCodeOption{oidc.Nonce(attempt.nonce), oauth2.S256ChallengeOption(attempt.verifier)}
	if ask {
		options = append(options, oauth2.SetAuthURLParam("prompt", "login"))
	}
	return provider.oauth.AuthCodeURL(attempt.State, options...), attempt, nil
}

// Finish trades the code that a person came back with for their identity. Its error is for the log, and holds no secret.
func (p *Provider) Finish(ctx context.Context, attempt Attempt, code string) (store.Identity, error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return store.Identity{}, err
	}
	ctx = oidc.ClientContext(ctx, p.client)
	tokens, err := provider.oauth.Exchange(ctx, code, oauth2.VerifierOption(attempt.verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		// The rest of the reply is left out, because some providers quote the client secret in it.
		err = fmt.Errorf("status %d, error %q", refused.Response.StatusCode, eval.Shorten(refused.ErrorCode, 40))
	}
	if err != nil {
		return store.Identity{}, fmt.Errorf("exchange the code: %w", err)
	}
	idToken, err := p.verify(ctx, provider, tokens, attempt)
	if err != nil {
		return store.Identity{}, fmt.Errorf("check the ID token: %w", err)
	}
	return p.identify(ctx, provider, tokens, idToken)
}

func (p *Provider) verify(ctx context.Context, provider *endpoints, tokens *oauth2.Token, attempt Attempt) (*oidc.IDToken, error) {
	raw, _ := tokens.Extra("id_token").(string)
	idToken, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	}
	var issued struct {
		To string `json:"azp"`
	}
	switch err := idToken.Claims(&issued); {
	case err != nil:
		return nil, err
	case issued.To != "" && issued.To != p.ClientID:
		return nil, errors.New("it was issued to another client")
	case idToken.Nonce != attempt.nonce:
		return nil, errors.New("its nonce is not this attempt's")
	case idToken.Subject == "":
		return nil, errors.New("it has no subject")
	}
	return idToken, nil
}

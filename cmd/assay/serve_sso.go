package main

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/url"
	"strings"

	"assay/eval"
	"assay/eval/text"
	"assay/web/sso"
)

// ssoFlags set up single sign-on.
type ssoFlags struct {
	Issuer       string      `name:"oidc-issuer" placeholder:"URL" help:"Issuer of an OpenID Connect provider, such as https://id.example.com/realms/staff. It needs --base-url and --oidc-client-id."`
	ClientID     string      `name:"oidc-client-id" placeholder:"ID" help:"Assay's client ID at the provider."`
	ClientSecret eval.Secret `name:"oidc-client-secret" placeholder:"SECRET" help:"Assay's client secret. Prefer the variable, since other users of a machine can read flags."`
	Name         string      `name:"oidc-name" placeholder:"NAME" help:"What the pages call the provider. The default is the issuer's host."`
	Scopes       string      `name:"oidc-scopes" placeholder:"SCOPES" help:"Scopes to ask for beside openid, profile and email, such as groups."`
	GroupsClaim  string      `name:"oidc-groups-claim" placeholder:"CLAIM" help:"Claim that lists a person's groups (default groups)."`
	NoPasswords  bool        `name:"no-passwords" help:"Let people sign in only through the provider."`
}

// provider returns nil if no flag asks for one.
func (f ssoFlags) provider(baseURL string) (*sso.Provider, error) {
	if f == (ssoFlags{}) {
		return nil, nil
	}
	if f.Issuer == "" || f.ClientID == "" || baseURL == "" {
		return nil, text.Errorf("Single sign-on, and --no-passwords with it, needs --oidc-issuer, --oidc-client-id and --base-url.")
	}
	issuer, err := url.Parse(f.Issuer)
	if err != nil || issuer.Scheme != "https" && issuer.Scheme != "http" || issuer.Host == "" || issuer.User != nil ||
		strings.ContainsAny(f.Issuer, "?#") || strings.Contains(issuer.Path, "/.well-known/") {
		return nil, text.Errorf("--oidc-issuer takes the provider's address without /.well-known/openid-configuration, " +
			"such as https://id.example.com/realms/staff.")
	}
	return sso.New(sso.Config{
		Name: cmp.Or(f.Name, issuer.Hostname()), Issuer: f.Issuer, ClientID: f.ClientID, ClientSecret: f.ClientSecret,
		BaseURL: baseURL, Scopes: strings.Fields(strings.ReplaceAll(f.Scopes, ",", " ")), GroupsClaim: f.GroupsClaim,
	}), nil
}

// checkProvider logs a mistake in the setup before the first person meets it. The server serves whatever it finds.
func checkProvider(ctx context.Context, provider *sso.Provider, log *slog.Logger) {
	if issuer, err := url.Parse(provider.Issuer); err == nil && issuer.Scheme == "http" &&
		issuer.Hostname() != "localhost" && !net.ParseIP(issuer.Hostname()).IsLoopback() {
		log.Warn("The provider is reached over plain HTTP, so anyone on the network between can sign in as anyone. Use HTTPS.")
	}
	if err := provider.Check(ctx); err == nil {
		log.Info("single sign-on is ready", "issuer", provider.Issuer, "redirect_uri", provider.BaseURL+sso.CallbackPath)
	} else if ctx.Err() == nil {
		log.Warn("Single sign-on is not ready. Assay asks the provider again at each sign-in.", "error", err)
	}
}

package sso

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/tidwall/gjson"
	"golang.org/x/oauth2"

	"assay/eval"
	"assay/store"
)

// identify reads a checked ID token. Some providers keep addresses, their verification or groups out of it,
// and give them only at their UserInfo endpoint, which is asked for what the token lacks.
func (p *Provider) identify(ctx context.Context, provider *endpoints, tokens *oauth2.Token, idToken *oidc.IDToken) (store.Identity, error) {
	var raw json.RawMessage
	if err := idToken.Claims(&raw); err != nil {
		return store.Identity{}, err
	}
	person := gjson.ParseBytes(raw)
	groups, verified := claim(person, p.GroupsClaim), person.Get("email_verified")
	if !person.Get("email").Exists() || !verified.Exists() || !groups.Exists() {
		info := userInfo(ctx, provider, tokens, idToken.Subject)
		if !person.Get("email").Exists() && info.Exists() {
			person, verified = info, info.Get("email_verified")
		}
		if !verified.Exists() && info.Get("email").Str == person.Get("email").Str {
			verified = info.Get("email_verified")
		}
		if !groups.Exists() {
			groups = claim(info, p.GroupsClaim)
		}
	}
	identity := describe(person, verified)
	identity.Issuer, identity.Subject = p.Issuer, idToken.Subject
	identity.Label = eval.Shorten(cmp.Or(identity.Label, identity.Subject), 200)
	for _, group := range groups.Array() {
		identity.Groups = append(identity.Groups, group.String())
	}
	return identity, nil
}

// userInfo returns nothing if the endpoint fails or speaks of someone else. Claims only ever admit people,
// so going on without them is safe, and those who have an account can still sign in.
func userInfo(ctx context.Context, provider *endpoints, tokens *oauth2.Token, subject string) gjson.Result {
	var raw json.RawMessage
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil || info.Subject != subject || info.Claims(&raw) != nil {
		return gjson.Result{}
	}
	return gjson.ParseBytes(raw)
}

// claim finds a claim by its whole name, which may be a URL, or else by a path such as realm_access.roles.
func claim(claims gjson.Result, name string) gjson.Result {
	if whole := claims.Get(gjson.Escape(name)); whole.Exists() {
		return whole
	}
	return claims.Get(name)
}

func describe(person, verified gjson.Result) store.Identity {
	email, username, name := person.Get("email").Str, person.Get("preferred_username").Str, person.Get("name").Str
	mailbox, _, _ := strings.Cut(email, "@")
	identity := store.Identity{
		Label: cmp.Or(email, username, name),
		Name:  eval.Shorten(cmp.Or(username, name, mailbox), eval.MaxNameLength),
	}
	// Some providers send the word "true" for the value.
	if at := strings.LastIndex(email, "@"); at > 0 && verified.String() == "true" {
		identity.VerifiedDomain = email[at+1:]
	}
	return identity
}

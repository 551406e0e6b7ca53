package call

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
)

// CheckURL reports what is wrong with the URL of a model or an application. The message never repeats the URL.
func CheckURL(address string) error {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return eval.Invalid("", "Enter a whole URL that starts with http:// or https://.")
	}
	if _, err := strconv.ParseUint(u.Port(), 10, 16); err != nil && u.Port() != "" {
		return eval.Invalid("", "The port must be between 1 and 65535.")
	}
	if u.User != nil || slices.ContainsFunc(slices.Collect(maps.Keys(u.Query())), IsCredential) {
		return eval.Invalid("", "Take the key or password out of the URL, which is shown in reports, and enter it as the key.")
	}
	if checkHost(u.Hostname()) != nil {
		return eval.Invalid("", "Assay does not call link-local or cloud metadata addresses, or malformed ones.")
	}
	return nil
}

// IsSecretHeader reports whether a header looks so much like a credential that it may not be a plain one.
func IsSecretHeader(name, value string) bool {
	value = strings.ToLower(strings.TrimSpace(value))
	return IsCredential(name) || strings.HasPrefix(value, "bearer ") || strings.HasPrefix(value, "sk-")
}

// IsCredential reports whether a header or parameter of this name usually holds a secret.
func IsCredential(name string) bool {
	name = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(name))
	switch name {
	case "key", "token", "auth", "xauth", "xtoken", "sig", "cookie":
		return true
	}
	return mentions(name, "authorization", "apikey", "accesskey", "secret", "password") ||
		slices.ContainsFunc(credentialEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

var credentialEndings = []string{
	"apitoken", "accesstoken", "authtoken", "sessiontoken", "securitytoken", "privatetoken", "apptoken",
	"authkey", "appkey", "subscriptionkey", "functionskey",
}

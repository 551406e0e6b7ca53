package llm

import (
	"encoding/json"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"assay/eval"
)

// CheckModel reports what is wrong with a model's settings, as eval.Problems by key. It makes no call.
func CheckModel(model eval.Model) error {
	var problems eval.Problems
	problems.Nest("base_url", CheckURL(model.BaseURL))
	if strings.TrimSpace(model.Model) == "" {
		problems.Add("model", "Enter the model's name as its provider spells it.")
	}
	if t := model.Temperature; t != nil && !within(*t, math.MaxFloat32) {
		problems.Add("temperature", "The temperature must be a number, 0 or more.")
	}
	if p := model.TopP; p != nil && !within(*p, 1) {
		problems.Add("top_p", "Top p must be between 0 and 1.")
	}
	if model.MaxTokens < 0 {
		problems.Add("max_tokens", "The token limit cannot be negative.")
	}
	problems.Nest("params", CheckParams(model.Params))
	problems.Nest("", model.Check())
	checkPrice(&problems, "input_price", model.InputPrice, model.OutputPrice)
	checkPrice(&problems, "output_price", model.OutputPrice, model.InputPrice)
	checkPrice(&problems, "cached_input_price", model.CachedInputPrice, nil)
	if model.CachedInputPrice != nil && model.InputPrice == nil && model.OutputPrice == nil {
		problems.Add("cached_input_price", "Give the prices of input and output tokens too, or remove this one.")
	}
	return problems.Err()
}

func within(value, highest float64) bool { return value >= 0 && value <= highest }

func checkPrice(problems *eval.Problems, field string, price, other *float64) {
	switch {
	case price == nil && other != nil:
		problems.Add(field, "Give both prices or neither. Enter 0 for tokens that are free.")
	case price != nil && !within(*price, math.MaxFloat32):
		problems.Add(field, "A price must be a number, 0 or more.")
	}
}

// CheckParams reports the parameters that would break a call, or put a secret in a spec.
func CheckParams(params eval.Params) error {
	var problems eval.Problems
	for _, name := range slices.Sorted(maps.Keys(params)) {
		// Servers written in Go match keys without regard to case.
		switch strings.ToLower(name) {
		case "model", "messages", "input", "stream", keyStreamOptions, "n":
			problems.Add("", "Remove the parameter %q: Assay sets it itself.", name)
		default:
			if IsCredential(name) {
				problems.Add("", "Remove the parameter %q: parameters are shown in reports. Enter it as the key.", name)
			} else if _, err := json.Marshal(params[name]); err != nil {
				problems.Add("", "The parameter %q must be a number, text, true or false, a list or an object.", name)
			}
		}
	}
	return problems.Err()
}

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

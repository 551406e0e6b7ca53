package llm

import (
	"net/url"
	"slices"
	"strings"
)

// azureAPIVersion is sent to an Azure deployment whose URL names no version.
const azureAPIVersion = "2024-10-21"

var azureDomains = []string{
	".openai.azure.com", ".cognitiveservices.azure.com", ".services.ai.azure.com", ".openai.azure.us", ".openai.azure.cn",
}

// address is where a model's calls go.
type address struct {
	base, query string
	azure       bool
}

// locate reads a base URL as people paste it: with a trailing slash, a whole endpoint's path, or Azure's query.
func locate(baseURL string) address {
	u, err := url.Parse(strings.TrimSpace(baseURL))
	if err != nil {
		return address{base: baseURL}
	}
	path := strings.TrimRight(u.EscapedPath(), "/")
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/chat/completions"), "/embeddings")
	deployment := strings.Contains(path, "/openai/deployments/")
	host := strings.ToLower(u.Hostname())
	azure := deployment ||
		slices.ContainsFunc(azureDomains, func(domain string) bool { return strings.HasSuffix(host, domain) })
	if azure && (path == "" || path == "/openai") {
		path = "/openai/v1"
	}
	if deployment && !u.Query().Has("api-version") {
		u.RawQuery = strings.TrimPrefix(u.RawQuery+"&api-version="+azureAPIVersion, "&")
	}
	return address{base: u.Scheme + "://" + u.Host + path, query: u.RawQuery, azure: azure}
}

package call

import "net/http"

// Client returns the pool's HTTP client, with its address guard and its rule for redirects. It is for requests that
// belong to no Endpoint, whose sender must itself keep secrets out of errors.
func (p *Pool) Client() *http.Client { return p.http }

package web

import (
	"encoding/json"
	"strings"

	"assay/eval"
)

// parseParams reads a field of extra request parameters, as views.ParamsValue writes it. Blank means none.
func parseParams(text string) (eval.Params, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var params eval.Params
	if err := json.Unmarshal([]byte(text), &params); err != nil {
		return nil, eval.Invalid("", `Write the parameters as one JSON object, such as {"seed": 7}.`)
	}
	return params, nil
}

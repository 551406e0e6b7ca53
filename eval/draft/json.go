package draft

import (
	"encoding/json"
	"strings"

	"assay/eval"
)

// ParamsValue writes extra request parameters for a field, as a JSON object. None gives a blank.
func ParamsValue(params eval.Params) string {
	if len(params) == 0 {
		return ""
	}
	return JSONValue(params)
}

// JSONValue writes a value for a field that holds JSON.
func JSONValue(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // it was read from JSON
	return strings.TrimSpace(text.String())
}

// ParseParams reads a field of extra request parameters, as ParamsValue writes it. Blank means none.
func ParseParams(text string) (eval.Params, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	var params eval.Params
	if err := json.Unmarshal([]byte(text), &params); err != nil {
		return nil, eval.Invalid("", `Write the parameters as one JSON object, such as {"seed": 7}.`)
	}
	return params, nil
}

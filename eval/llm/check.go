package llm

import (
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"assay/eval"
	"assay/eval/call"
)

// CheckModel reports what is wrong with a model's settings, as eval.Problems by key. It makes no call.
func CheckModel(model eval.Model) error {
	var problems eval.Problems
	problems.Nest("base_url", call.CheckURL(model.BaseURL))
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
			if call.IsCredential(name) {
				problems.Add("", "Remove the parameter %q: parameters are shown in reports. Enter it as the key.", name)
			} else if _, err := json.Marshal(params[name]); err != nil {
				problems.Add("", "The parameter %q must be a number, text, true or false, a list or an object.", name)
			}
		}
	}
	return problems.Err()
}

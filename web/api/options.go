package api

import (
	"encoding/json"
	"net/url"
	"strconv"

	"assay/eval"
	"assay/store"
)

// options writes what a submission has beside its spec as the parameters of a query.
func options(sub store.Submission) url.Values {
	query := url.Values{}
	set := func(key, value string, given bool) {
		if given {
			query.Set(key, value)
		}
	}
	set("series", sub.Series, sub.Series != "")
	set("against", sub.Against, sub.Against != "")
	set("against_file", strconv.FormatInt(sub.AgainstFile, 10), sub.AgainstFile != 0)
	set("reuse", sub.Reuse, sub.Reuse != "")
	set("gates", eval.JSONText(sub.Gates), !sub.Gates.IsZero())
	return query
}

// ReadOptions fills in what a submission has beside its spec, from the parameters of a query.
func ReadOptions(query url.Values, sub *store.Submission) (err error) {
	sub.Series, sub.Against = query.Get("series"), query.Get("against")
	if query.Has("against") && (sub.Against == "" || query.Has("against_file")) {
		return eval.Invalid("against", "Give either the name of an earlier task, or against_file.")
	}
	if query.Has("against_file") {
		if sub.AgainstFile, err = strconv.ParseInt(query.Get("against_file"), 10, 64); err != nil || sub.AgainstFile < 1 {
			return eval.Invalid("against_file", "Give the id that POST /earlier-results returned.")
		}
	}
	if sub.Reuse = query.Get("reuse"); query.Has("reuse") && (sub.Reuse == "" || sub.SourceID != 0) {
		return eval.Invalid("reuse", "Give the name of an earlier task, or “last”. A re-score takes none.")
	}
	if query.Has("gates") && json.Unmarshal([]byte(query.Get("gates")), &sub.Gates) != nil {
		return eval.Invalid("gates", "The gates must be a JSON object, with min or no_regression.")
	}
	return nil
}

// EarlierFile is a JSONL file of results that has been uploaded for a task to be compared with.
type EarlierFile struct {
	ID int64 `json:"id"`
}

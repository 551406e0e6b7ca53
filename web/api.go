package web

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"assay/eval"
	"assay/eval/plan"
	"assay/eval/text"
	"assay/web/api"
)

// v1 begins every address of the JSON API.
const v1 = api.Prefix

func serveOpenAPI(r *request) error { return r.Blob(http.StatusOK, "application/yaml", api.OpenAPI) }

// number reads a whole number from the query.
func (r *request) number(name string, absent, least, most int) (int, error) {
	if r.QueryParam(name) == "" {
		return absent, nil
	}
	n, err := strconv.Atoi(r.QueryParam(name))
	if err != nil || n < least || n > most {
		return 0, eval.Invalid(name, "%s must be a whole number from %d to %d.", name, least, most)
	}
	return n, nil
}

// replyAll replies with the whole of a short list.
func replyAll[T any](r *request, items []T, err error) error {
	if err != nil {
		return err
	}
	return r.JSON(http.StatusOK, api.List[T]{Items: append([]T{}, items...), Total: len(items)})
}

func (r *request) body() ([]byte, error) {
	body, err := io.ReadAll(r.Request().Body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); err != nil && !tooLarge {
		return nil, refusal{http.StatusBadRequest, text.New("The request did not arrive whole. Send it again.")}
	}
	return body, err
}

// bindJSON fills a struct from the body, and refuses a key that it lacks. An empty body changes nothing.
func (r *request) bindJSON(into any) error {
	body, err := r.body()
	if err != nil || len(bytes.TrimSpace(body)) == 0 {
		return err
	}
	if !json.Valid(body) {
		return eval.Invalid("", "The body must be one JSON object.")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return eval.Invalid(mismatch.Field, "A JSON %s does not fit here.", mismatch.Value)
	} else if err != nil {
		return eval.Invalid("", "The body cannot be read: %s.", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// bindSpec reads the body as a task file, so the sender cannot set the fields that only the server may.
func (r *request) bindSpec() (eval.Spec, error) {
	body, err := r.body()
	if err != nil {
		return eval.Spec{}, err
	}
	file, err := plan.Parse(body)
	if err != nil {
		return eval.Spec{}, err
	}
	file.Spec.Name = strings.TrimSpace(file.Spec.Name)
	return file.Spec, nil
}

func apiListModels(r *request) error {
	models, err := r.workspace.Models(r.ctx)
	return replyAll(r, models, err)
}

func apiListApplications(r *request) error {
	applications, err := r.workspace.Applications(r.ctx)
	return replyAll(r, applications, err)
}

func apiListKnowledgeBases(r *request) error {
	bases, err := r.workspace.KnowledgeBases(r.ctx)
	return replyAll(r, bases, err)
}

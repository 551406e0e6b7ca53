package web

import (
	"bufio"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"

	"github.com/labstack/echo/v4"

	"assay/eval"
	"assay/views/kit"
	"assay/web/api"
)

const (
	apiPageSize    = 100
	apiMaxPageSize = 1000
)

// apiPaging reads which page the query asks for.
func (r *request) apiPaging() (paging kit.Paging, err error) {
	if paging.Page, err = r.number("page", 1, 1, eval.MaxTaskRows); err == nil {
		paging.Size, err = r.number("per_page", apiPageSize, 1, apiMaxPageSize)
	}
	return paging, err
}

// nextPage returns the number of the page after this one, or 0 on the last.
func nextPage(paging kit.Paging) int {
	if paging.Page < paging.Pages() {
		return paging.Page + 1
	}
	return 0
}

// replyPage replies with the page that the query asks for. read returns its items and the length of the whole list.
func replyPage[T any](r *request, read func(offset, limit int) ([]T, int, error)) error {
	paging, err := r.apiPaging()
	if err != nil {
		return err
	}
	var items []T
	if items, paging.Total, err = read(paging.Offset(), paging.Size); err != nil {
		return err
	}
	return r.JSON(http.StatusOK, api.List[T]{Items: append([]T{}, items...), Total: paging.Total, NextPage: nextPage(paging)})
}

// streamPage replies with an api.List whose items are too large to hold together. Each is sent as it is read.
func streamPage[T any](r *request, paging kit.Paging, items iter.Seq2[T, error]) error {
	r.Response().Header().Set(echo.HeaderContentType, echo.MIMEApplicationJSON)
	// The buffer keeps a write's error for the next one, and lets an early failure still be answered as such.
	out := bufio.NewWriterSize(r.Response(), 64<<10)
	encoder, comma := json.NewEncoder(out), ""
	fmt.Fprint(out, `{"items":[`)
	for item, err := range items {
		if err != nil {
			return err
		}
		fmt.Fprint(out, comma)
		if err := encoder.Encode(item); err != nil {
			return err
		}
		comma = ","
	}
	fmt.Fprintf(out, `],"total":%d`, paging.Total)
	if next := nextPage(paging); next != 0 {
		fmt.Fprintf(out, `,"next_page":%d`, next)
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

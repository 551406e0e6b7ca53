package api

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"assay/eval"
	"assay/jobs/writing"
	"assay/store"
)

// Writing is a writing with all of its tries at a question.
type Writing struct {
	eval.Writing
	Questions []eval.WrittenQuestion `json:"questions"`
}

// ReadWriting returns a writing as the API gives it.
func ReadWriting(ctx context.Context, w store.Workspace, id int64) (reply Writing, err error) {
	if reply.Writing, err = w.Writing(ctx, id); err != nil {
		return reply, err
	}
	questions, err := writing.Questions(ctx, w, reply.Writing)
	reply.Questions = append([]eval.WrittenQuestion{}, questions...)
	return reply, err
}

// KnowledgeBases lists the workspace's knowledge bases.
func (c *Client) KnowledgeBases(ctx context.Context) ([]eval.KnowledgeBase, error) {
	var list List[eval.KnowledgeBase]
	_, err := c.do(ctx, operation{method: http.MethodGet, path: "/knowledge-bases", read: decodeInto(&list)})
	return list.Items, err
}

func (c *Client) postWriting(ctx context.Context, baseID int64, rest string, request eval.WritingRequest, reply any) error {
	path, body := fmt.Sprintf("/knowledge-bases/%d/writings%s", baseID, rest), strings.NewReader(eval.JSONText(request))
	_, err := c.do(ctx, operation{http.MethodPost, path, "application/json", body, decodeInto(reply)})
	return err
}

// PriceWriting says what writing questions would cost.
func (c *Client) PriceWriting(ctx context.Context, baseID int64, request eval.WritingRequest) (cost writing.Cost, err error) {
	err = c.postWriting(ctx, baseID, "/cost", request, &cost)
	return cost, err
}

// StartWriting has questions written in the background.
func (c *Client) StartWriting(ctx context.Context, baseID int64, request eval.WritingRequest) (started Writing, err error) {
	err = c.postWriting(ctx, baseID, "", request, &started)
	return started, err
}

// Writing returns a writing as it is now.
func (c *Client) Writing(ctx context.Context, id int64) (now Writing, err error) {
	_, err = c.do(ctx, operation{method: http.MethodGet, path: fmt.Sprint("/writings/", id), read: decodeInto(&now)})
	return now, err
}

// StopWriting lets no new call of a writing start.
func (c *Client) StopWriting(ctx context.Context, id int64) (now Writing, err error) {
	_, err = c.do(ctx, operation{method: http.MethodPost, path: fmt.Sprintf("/writings/%d/stop", id), read: decodeInto(&now)})
	return now, err
}

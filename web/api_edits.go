package web

import (
	"net/http"
	"strconv"
	"strings"

	"assay/eval/text"
	"assay/store"
)

var errStaleDraft = refusal{http.StatusPreconditionFailed, text.New("The draft has been saved since you read it, so it was not " +
	"replaced. Get it again, make your change in that version, and send its ETag in If-Match.")}

// draftTag is the ETag of a draft's revision.
func draftTag(revision int64) string { return strconv.Quote(strconv.FormatInt(revision, 10)) }

// apiEdit returns the sender's edit, which has seen the revision that If-Match names.
// Without that header it overwrites any revision.
func (r *request) apiEdit() (store.Edit, error) {
	edit, tag := store.Edit{UserID: r.user.ID}, r.Request().Header.Get("If-Match")
	if tag == "" || tag == "*" {
		return edit, nil
	}
	// A proxy that compresses a reply marks its tag as weak.
	seen, err := strconv.ParseInt(strings.Trim(strings.TrimPrefix(tag, "W/"), `"`), 10, 64)
	if err != nil {
		return edit, refusal{http.StatusBadRequest, text.New("If-Match takes the one ETag that came with the draft.")}
	}
	edit.Seen = &seen
	return edit, nil
}

package web

import (
	"bytes"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/export"
	"assay/eval/report"
	"assay/eval/text"
	"assay/store"
	"assay/views"
)

// showShared shows a report to whoever has a read-only link. It is the same for everyone, signed in or not.
func (s *Server) showShared(r *request) error {
	r.forbidCaching()
	link, err := s.db.ReportLink(r.ctx, r.Param("share_code"))
	var page bytes.Buffer
	if err == nil {
		err = s.writeShared(r, link, &page)
	}
	if errors.Is(err, eval.ErrNotFound) {
		return refusal{http.StatusGone, text.New("This link has expired or was revoked. Ask whoever sent it for a new one.")}
	} else if err != nil {
		return err
	}
	header := r.Response().Header()
	header.Set("Content-Security-Policy", export.HTMLPolicy()+"; frame-ancestors 'none'")
	header.Set("Referrer-Policy", "no-referrer")
	return r.HTMLBlob(http.StatusOK, page.Bytes())
}

func (s *Server) writeShared(r *request, link store.ReportLink, page *bytes.Buffer) error {
	results, err := s.db.In(link.WorkspaceID).TaskResults(r.ctx, link.TaskID)
	if err != nil {
		return err
	}
	share := export.Share{Task: results.Task(), Shown: link.Shown, ExpiresAt: link.ExpiresAt}
	share.Page, _ = strconv.Atoi(r.QueryParam("page"))
	if err := results.SealFinishedReviews(r.ctx); err != nil {
		return err
	}
	if share.Blind, err = results.UnderBlindReview(r.ctx); err != nil {
		return err
	}
	whole := export.Report{Gates: report.Gates(share.Task.Gates)}
	if whole.Summary, err = s.summary(r.ctx, results); err != nil {
		return err
	}
	if link.Shown.Errors && share.Task.Progress.Errors > 0 {
		if whole.Errors, err = results.CommonErrors(r.ctx); err != nil {
			return err
		}
	}
	return export.WriteShared(r.ctx, page, whole, share, results)
}

func (s *Server) sharedURL(r *request, code string) string { return s.siteURL(r) + "/shared/" + code }

// sharing returns the page of a task's links, with an empty form.
func (s *Server) sharing(r *request, results *store.Results) (page views.Sharing, err error) {
	page = views.Sharing{Task: results.Task(), Terms: store.LinkTerms{Days: store.DefaultLinkDays}}
	if page.Links, err = results.ReportLinks(r.ctx); err == nil {
		page.Blind, err = results.UnderBlindReview(r.ctx)
	}
	return page, err
}

func (s *Server) listReportLinks(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	page, err := s.sharing(r, results)
	if err != nil {
		return err
	}
	return r.render(views.SharingPage(page))
}

func (s *Server) createReportLink(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	terms, code := store.LinkTerms{Days: store.DefaultLinkDays}, ""
	refused := r.bind(&terms)
	if refused == nil {
		_, code, refused = results.CreateReportLink(r.ctx, r.user.ID, terms)
	}
	page, err := s.sharing(r, results)
	if err != nil {
		return err
	}
	if refused != nil {
		return r.renderProblems(refused, func(problems eval.Problems) templ.Component {
			page.Terms, page.Problems = terms, problems
			return views.SharingPage(page)
		})
	}
	page.New = views.NewReportLink(s.sharedURL(r, code))
	return r.renderCredential(views.SharingPage(page))
}

func revokeReportLink(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err == nil {
		err = results.RevokeReportLink(r.ctx, r.id("link"))
	}
	if err != nil {
		return err
	} else if r.api() {
		return r.NoContent(http.StatusNoContent)
	}
	r.flash("The link has been revoked.")
	return r.redirect(r.url("/tasks/%d/links", results.Task().ID))
}

// linkBody is a read-only link as the API shows it. Only a new one has its URL.
type linkBody struct {
	ID        int64      `json:"id"`
	URL       string     `json:"url,omitempty"`
	Note      string     `json:"note"`
	Shows     eval.Shown `json:"shows"`
	CreatedBy string     `json:"created_by"`
	CreatedAt time.Time  `json:"created_at"`
	ExpiresAt time.Time  `json:"expires_at"`
}

func newLinkBody(link store.ReportLink, address string) linkBody {
	return linkBody{link.ID, address, link.Note, link.Shown, link.Issuer, link.CreatedAt, link.ExpiresAt}
}

func apiListReportLinks(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	links, err := results.ReportLinks(r.ctx)
	var items []linkBody
	for _, link := range links {
		items = append(items, newLinkBody(link, ""))
	}
	return replyAll(r, items, err)
}

func (s *Server) apiCreateReportLink(r *request) error {
	results, err := r.workspace.TaskResults(r.ctx, r.id("task"))
	if err != nil {
		return err
	}
	terms := store.LinkTerms{Days: store.DefaultLinkDays}
	if err := r.bindJSON(&terms); err != nil {
		return err
	}
	link, code, err := results.CreateReportLink(r.ctx, r.user.ID, terms)
	if err != nil {
		return err
	}
	r.forbidCaching()
	return r.JSON(http.StatusCreated, newLinkBody(link, s.sharedURL(r, code)))
}

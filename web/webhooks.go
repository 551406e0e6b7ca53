package web

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
	"assay/views"
	"assay/views/kit"
)

// sentWebhook is a webhook as a form or the API gives it. A blank URL keeps the one that is saved.
type sentWebhook struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	URL      string `json:"url"`
	Secret   string `json:"secret"`
	Language string `json:"language"`
}

// storeWebhook saves the webhook with that id, or a new one for 0.
func (s *Server) storeWebhook(r *request, id int64, sent sentWebhook) (int64, error) {
	return s.jobs.SaveWebhook(r.ctx, r.workspace,
		eval.Webhook{ID: id, Name: strings.TrimSpace(sent.Name), Kind: sent.Kind, Language: sent.Language, Site: s.siteURL(r)},
		eval.WebhookAccess{URL: eval.Secret(strings.TrimSpace(sent.URL)), Secret: eval.Secret(strings.TrimSpace(sent.Secret))})
}

// addressedWebhook returns the webhook that the path names, or the zero one if it names none.
func addressedWebhook(r *request) (eval.Webhook, error) {
	if r.Param("webhook") == "" {
		return eval.Webhook{}, nil
	}
	if err := r.guardEdit(store.WebhookRecord, r.id("webhook")); err != nil {
		return eval.Webhook{}, err
	}
	return r.workspace.Webhook(r.ctx, r.id("webhook"))
}

func listWebhooks(r *request) error {
	hooks, err := r.workspace.Webhooks(r.ctx)
	if r.api() {
		return replyAll(r, hooks, err)
	} else if err != nil {
		return err
	}
	return r.render(views.WebhooksPage(hooks))
}

func webhookForm(r *request) error {
	hook, err := addressedWebhook(r)
	if err != nil {
		return err
	}
	if hook.ID == 0 {
		hook.Language = text.LanguageOf(r.ctx).Stored()
	}
	return r.render(views.WebhookFormPage(hook, nil))
}

func (s *Server) saveWebhook(r *request) error {
	saved, err := addressedWebhook(r)
	if err != nil {
		return err
	}
	var sent sentWebhook
	if err := r.bind(&sent); err != nil {
		return err
	}
	entered := saved
	entered.Name, entered.Kind, entered.Language = sent.Name, sent.Kind, sent.Language
	r.compareEdit(saved, entered)
	if _, err := s.storeWebhook(r, saved.ID, sent); err != nil {
		return r.renderProblems(err, func(problems eval.Problems) templ.Component {
			if r.wantsFragment() {
				return views.WebhookFields(entered, problems)
			}
			return views.WebhookFormPage(entered, problems)
		})
	}
	r.flash("“%s” has been saved. Press Test to see that messages arrive.", strings.TrimSpace(sent.Name))
	return r.redirect(r.url("/webhooks"))
}

func (s *Server) apiSaveWebhook(r *request) error {
	var sent sentWebhook
	if err := r.bindJSON(&sent); err != nil {
		return err
	}
	saved, err := addressedWebhook(r)
	if err != nil {
		return err
	}
	sent.Language = cmp.Or(sent.Language, saved.Language)
	id, err := s.storeWebhook(r, saved.ID, sent)
	if err != nil {
		return err
	}
	hook, err := r.workspace.Webhook(r.ctx, id)
	if err != nil {
		return err
	} else if saved.ID == 0 {
		return r.JSON(http.StatusCreated, hook)
	}
	return r.JSON(http.StatusOK, hook)
}

func (s *Server) testWebhook(r *request) error {
	hook, err := s.jobs.TestWebhook(r.ctx, r.workspace, r.id("webhook"))
	switch {
	case err != nil:
		return err
	case r.api():
		return r.JSON(http.StatusOK, hook)
	case hook.Failure.IsZero():
		r.flash("“%s” took the test message. Look for it there.", hook.Name)
	default:
		r.flashAs(kit.Bad, "The test message did not reach “%s”. Its row says why.", hook.Name)
	}
	return r.redirect(r.url("/webhooks"))
}

func (s *Server) deleteWebhook(r *request) error {
	if err := r.workspace.DeleteWebhook(r.ctx, r.id("webhook")); err != nil {
		return err
	}
	s.jobs.Purge()
	if r.api() {
		return r.NoContent(http.StatusNoContent)
	}
	r.flash("The webhook has been deleted.")
	return r.redirect(r.url("/webhooks"))
}

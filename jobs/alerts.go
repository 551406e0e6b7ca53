package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"assay/eval"
	"assay/eval/alert"
	"assay/eval/text"
	"assay/store"
)

var alertPlaces = places{all: 4}

// alertDelays has the wait after each failure to deliver an alert. After one more failure, it is given up.
var alertDelays = []time.Duration{
	30 * time.Second, 2 * time.Minute, 10 * time.Minute, time.Hour, 3 * time.Hour, 8 * time.Hour, 12 * time.Hour,
}

// failuresBeforeWarning is how often an alert fails before the bell says so.
const failuresBeforeWarning = 3

// SaveWebhook checks and stores a webhook. One that is saved already keeps its URL if access has none, and then its
// signing secret too, unless access has a new one.
func (s *Scheduler) SaveWebhook(ctx context.Context, w store.Workspace, hook eval.Webhook, access eval.WebhookAccess) (int64, error) {
	if hook.ID != 0 && access.URL == "" {
		saved, err := w.WebhookAccess(ctx, hook.ID)
		if err != nil {
			return 0, err
		}
		access.URL = saved.URL
		if kind, _ := alert.KindNamed(hook.Kind); kind.Signing != alert.Unsigned {
			access.Secret = cmp.Or(access.Secret, saved.Secret)
		}
	}
	language, err := eval.FindLanguage(hook.Language)
	if err := cmp.Or(alert.Check(hook, access), err); err != nil {
		return 0, err
	}
	hook.Language = language.Stored()
	defer s.queue.changed.send()
	return w.SaveWebhook(ctx, hook, access)
}

// TestWebhook sends one test message. It returns the webhook, whose Failure says why if the message did not arrive.
func (s *Scheduler) TestWebhook(ctx context.Context, w store.Workspace, id int64) (eval.Webhook, error) {
	return s.send(ctx, w, id, eval.Alert{
		ID: rand.Text(), Verdict: text.New("This webhook works. Alerts from schedules will arrive here."),
		Path: fmt.Sprintf("/w/%d/schedules", w.ID), At: time.Now(),
	})
}

// send makes one attempt, and returns the webhook with how that went.
func (s *Scheduler) send(ctx context.Context, w store.Workspace, id int64, message eval.Alert) (eval.Webhook, error) {
	hook, err := w.Webhook(ctx, id)
	if err != nil {
		return hook, err
	}
	access, err := w.WebhookAccess(ctx, id)
	if err == nil {
		to := alert.Target{Kind: hook.Kind, WebhookAccess: access, Site: cmp.Or(s.BaseURL, hook.Site)}
		err = alert.Send(text.WithLanguage(ctx, text.LanguageOrEnglish(hook.Language)), s.Runner.Pool().Endpoints.Client(), to, message)
	} else if _, locked := errors.AsType[eval.Conflict](err); !locked {
		return hook, err
	}
	switch {
	case err == nil:
		hook.Failure, hook.DeliveredAt = text.Public{}, time.Now()
	case ctx.Err() != nil:
		return hook, ctx.Err()
	default:
		hook.Failure.Message = text.Of(err)
	}
	return hook, w.RecordDelivery(context.WithoutCancel(ctx), id, hook.Failure.Message)
}

// deliverAlert makes one attempt, and says when to make the next.
func (s *Scheduler) deliverAlert(ctx context.Context, job store.Job) (next time.Time, err error) {
	waiting, err := s.db.WaitingAlert(ctx, job.Subject)
	if err == nil {
		next, err = s.attemptAlert(ctx, waiting)
	}
	if errors.Is(err, eval.ErrNotFound) {
		return time.Time{}, nil
	}
	return next, err
}

func (s *Scheduler) attemptAlert(ctx context.Context, waiting store.WaitingAlert) (next time.Time, err error) {
	hook, err := s.send(ctx, s.db.In(waiting.WorkspaceID), waiting.WebhookID, waiting.Alert)
	if err != nil {
		return next, err
	}
	ctx = context.WithoutCancel(ctx) // or an alert that arrived as the server stopped would be sent again
	if hook.Failure.IsZero() {
		return next, s.db.RemoveAlert(ctx, waiting.ID)
	}
	var warning text.Message
	givingUp := waiting.Failures >= len(alertDelays)
	if givingUp {
		warning = text.New("An alert to “%s” has been given up", hook.Name)
	} else if waiting.Failures+1 == failuresBeforeWarning {
		warning = text.New("An alert to “%s” keeps failing", hook.Name)
	}
	if err := s.db.CountAlertFailure(ctx, waiting, warning, hook.Failure.Message); err != nil {
		return next, err
	}
	if givingUp {
		return next, s.db.RemoveAlert(ctx, waiting.ID)
	}
	return time.Now().Add(alertDelays[waiting.Failures]), nil
}

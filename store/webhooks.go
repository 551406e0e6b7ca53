package store

import (
	"context"
	"database/sql"

	"assay/eval"
	"assay/eval/text"
)

// signingSecret is where the signing secret lies among a webhook's eval.Secrets, whose Key is the URL.
const signingSecret = "signing"

const selectWebhooks = `SELECT id, name, kind, language, site, delivered_at, failure,
	(SELECT count(*) FROM alerts WHERE webhook_id = webhooks.id) FROM webhooks WHERE workspace_id = ? `

func scanWebhook(rows *sql.Rows, h *eval.Webhook) error {
	return rows.Scan(&h.ID, &h.Name, &h.Kind, &h.Language, &h.Site, asTime{&h.DeliveredAt}, &h.Failure.Message, &h.Waiting)
}

// Webhooks lists the workspace's webhooks by name.
func (w Workspace) Webhooks(ctx context.Context) ([]eval.Webhook, error) {
	return all(ctx, w.db.read, scanWebhook, selectWebhooks+`ORDER BY fold(name)`, w.ID)
}

// Webhook returns a webhook.
func (w Workspace) Webhook(ctx context.Context, id int64) (eval.Webhook, error) {
	return one(ctx, w.db.read, scanWebhook, selectWebhooks+`AND id = ?`, w.ID, id)
}

// WebhookAccess returns a webhook's secrets. They are empty once they have been given up with a lost key.
func (w Workspace) WebhookAccess(ctx context.Context, id int64) (eval.WebhookAccess, error) {
	sealed, err := one(ctx, w.db.read, value[[]byte], `SELECT secrets FROM webhooks WHERE workspace_id = ? AND id = ?`, w.ID, id)
	if err != nil {
		return eval.WebhookAccess{}, err
	}
	secrets, err := w.db.unseal(sealed, "")
	return eval.WebhookAccess{URL: secrets.Key, Secret: secrets.Headers[signingSecret]}, err
}

// SaveWebhook adds a webhook, or changes the one with its ID. The alerts that wait for it fall due at once.
func (w Workspace) SaveWebhook(ctx context.Context, hook eval.Webhook, access eval.WebhookAccess) (int64, error) {
	// The secrets are bound to no address, because they hold their own.
	sealed, err := w.db.seal(ctx, eval.Secrets{Key: access.URL, Headers: map[string]eval.Secret{signingSecret: access.Secret}}, "")
	if err != nil {
		return 0, err
	}
	err = w.db.transact(ctx, func(tx *sql.Tx) (err error) {
		if hook.ID == 0 {
			hook.ID, err = one(ctx, tx, value[int64], `INSERT INTO webhooks (workspace_id, name, kind, language, site, secrets)
				VALUES (?, ?, ?, ?, ?, ?) RETURNING id`, w.ID, hook.Name, hook.Kind, hook.Language, hook.Site, sealed)
			return err
		}
		err = change(ctx, tx, `UPDATE webhooks SET name = ?, kind = ?, language = ?, site = ?, secrets = ?
			WHERE workspace_id = ? AND id = ?`, hook.Name, hook.Kind, hook.Language, hook.Site, sealed, w.ID, hook.ID)
		if err != nil {
			return err
		}
		if err := w.recordEdit(ctx, tx, WebhookRecord, hook.ID); err != nil {
			return err
		}
		return queueAlerts(ctx, tx, `SELECT id FROM alerts WHERE webhook_id = ?`, hook.ID)
	})
	return hook.ID, nameTaken(err, text.New("webhook"), hook.Name)
}

// DeleteWebhook deletes a webhook, with the alerts that wait for it.
func (w Workspace) DeleteWebhook(ctx context.Context, id int64) error {
	return change(ctx, w.db.write, `DELETE FROM webhooks WHERE workspace_id = ? AND id = ?`, w.ID, id)
}

// RecordDelivery notes how an attempt to reach a webhook went. failure is zero if the message arrived.
func (w Workspace) RecordDelivery(ctx context.Context, id int64, failure text.Message) error {
	return change(ctx, w.db.write, `UPDATE webhooks SET failure = ?1, delivered_at = iif(?1 = '', ?2, delivered_at)
		WHERE workspace_id = ?3 AND id = ?4`, failure, now(), w.ID, id)
}

package eval

import (
	"time"

	"assay/eval/text"
)

// Webhook is a place that alerts are sent to. Its URL is a secret, and is kept in a WebhookAccess.
type Webhook struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Kind names one of alert.Kinds.
	Kind string `json:"kind"`
	// Language is the tag of the language of its alerts, or "" for English.
	Language string `json:"language,omitempty"`
	// Site is the address at which the admin who saved the webhook reached Assay. Links use it if there is no base URL.
	Site string `json:"-"`
	// DeliveredAt is when a message last arrived. Failure says why the latest attempt failed, if it did.
	DeliveredAt time.Time   `json:"delivered_at,omitzero"`
	Failure     text.Public `json:"failure,omitzero"`
	// Waiting counts the alerts that are still to be delivered.
	Waiting int `json:"waiting"`
}

// WebhookAccess is a webhook's URL, and the secret with which messages to it are signed.
type WebhookAccess struct{ URL, Secret Secret }

// Alert is a message for a webhook.
type Alert struct {
	// ID is the same at every attempt to deliver the alert.
	ID string `json:"id"`
	// Result is empty in a test.
	Result RunResult `json:"result,omitempty"`
	// Name is that of the scheduled task, and TaskID that of the run, if it could start.
	Name    string       `json:"name,omitempty"`
	TaskID  int64        `json:"task_id,omitempty"`
	Verdict text.Message `json:"verdict"`
	// Path is the page that tells more, such as "/w/1/tasks/7".
	Path string    `json:"path"`
	At   time.Time `json:"at"`
}

package run

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"assay/eval"
	"assay/eval/text"
	"assay/store"
)

// accessLife is how long a key and limits are used before they are read again.
const accessLife = time.Second

// modelAccess reads a frozen model's key and limits live.
func (rn *Runner) modelAccess(w store.Workspace, then eval.Model) eval.AccessFunc {
	what := text.New("The model “%s”", then.Name)
	if then.ID == 0 {
		return rn.environmentAccess(what, then.Limits, then.APIKeyEnv, nil)
	}
	return savedAccess(what, endpoint{then.BaseURL, then.HasKey, eval.Access{Limits: then.Limits}}, func() (endpoint, error) {
		now, secrets, err := w.ModelSecrets(context.Background(), then.ID)
		return endpoint{now.BaseURL, now.HasKey, eval.Access{Secrets: secrets, Limits: now.Limits}}, err
	})
}

// appAccess reads a frozen HTTP application's secrets and limits live.
func (rn *Runner) appAccess(w store.Workspace, then eval.App) eval.AccessFunc {
	if then.ID == 0 || then.APIKeyEnv != "" || then.SecretHeadersEnv != nil {
		return rn.environmentAccess(text.New("The application"), then.Limits, then.APIKeyEnv, then.SecretHeadersEnv)
	}
	what := text.New("The application “%s”", then.Name)
	return savedAccess(what, endpoint{then.URL, then.HasSecrets, eval.Access{Limits: then.Limits}}, func() (endpoint, error) {
		now, secrets, err := w.ApplicationSecrets(context.Background(), then.ID)
		return endpoint{now.URL, now.HasSecrets, eval.Access{Secrets: secrets, Limits: now.Limits}}, err
	})
}

type endpoint struct {
	url        string
	hasSecrets bool
	access     eval.Access
}

// savedAccess hands out a saved record's secrets only while it still points to the origin that the task calls.
// A task that never needed any goes on as it was frozen, whatever becomes of the record.
func savedAccess(what text.Message, then endpoint, read func() (endpoint, error)) eval.AccessFunc {
	return cachedAccess(func() (eval.Access, error) {
		now, err := read()
		gone := errors.Is(err, eval.ErrNotFound)
		switch {
		case err != nil && !gone:
			return eval.Access{}, eval.Halt{Cause: text.Errorf("%s cannot be used. %w", what, err)}
		case !gone && eval.Origin(now.url) == eval.Origin(then.url):
			return now.access, nil
		case !then.hasSecrets:
			return then.access, nil
		case gone:
			return eval.Access{}, eval.Halt{Cause: text.Errorf(
				"%s has been deleted, and its key with it. Add it again under that name, then resume.", what)}
		}
		return eval.Access{}, eval.Halt{Cause: text.Errorf(
			"%s has moved from %s to %s, and its key with it. Resume to go on there.", what, then.url, now.url)}
	})
}

func cachedAccess(read eval.AccessFunc) eval.AccessFunc {
	var mu sync.Mutex
	var readAt time.Time
	var access eval.Access
	var err error
	return func() (eval.Access, error) {
		mu.Lock()
		defer mu.Unlock()
		if time.Since(readAt) > accessLife {
			access, err = read()
			readAt = time.Now()
		}
		return access, err
	}
}

func (rn *Runner) environmentAccess(what text.Message, limits eval.Limits, key string, headers map[string]string) eval.AccessFunc {
	return sync.OnceValues(func() (eval.Access, error) {
		access := eval.Access{Limits: limits}
		if key == "" && len(headers) == 0 {
			return access, nil
		}
		if rn.env == nil {
			return access, eval.Halt{Cause: text.Errorf("%s takes its key from an environment variable, "+
				"which the server does not read. Continue this task with assay run --continue.", what)}
		}
		access.Key, access.Headers = rn.secret(key), map[string]eval.Secret{}
		for header, variable := range headers {
			access.Headers[header] = rn.secret(variable)
		}
		return access, nil
	})
}

func (rn *Runner) secret(variable string) eval.Secret {
	value, _ := rn.env(variable)
	return eval.Secret(strings.TrimSpace(value))
}

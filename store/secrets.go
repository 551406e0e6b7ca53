package store

import (
	"context"
	"encoding/json"

	"assay/eval"
)

// plainSecrets is eval.Secrets with plain strings, since an eval.Secret is masked when it is written as JSON.
type plainSecrets struct {
	Key     string            `json:"key"`
	Headers map[string]string `json:"headers"`
}

// seal encrypts secrets so that they open only for the origin of address. It returns nil if there are none.
func (db *DB) seal(ctx context.Context, secrets eval.Secrets, address string) ([]byte, error) {
	if secrets.Empty() {
		return nil, nil
	}
	aead, err := db.sealingKey(ctx)
	if err != nil {
		return nil, err
	}
	plain := plainSecrets{Key: string(secrets.Key), Headers: map[string]string{}}
	for name, secret := range secrets.Headers {
		plain.Headers[name] = string(secret)
	}
	text, err := json.Marshal(plain)
	if err != nil {
		return nil, err
	}
	return aead.Seal(nil, nil, text, []byte(eval.Origin(address))), nil
}

func (db *DB) unseal(sealed []byte, address string) (eval.Secrets, error) {
	if len(sealed) == 0 {
		return eval.Secrets{}, nil
	}
	aead, err := db.readKey()
	if err != nil {
		return eval.Secrets{}, err
	}
	text, err := aead.Open(nil, nil, sealed, []byte(eval.Origin(address)))
	if err != nil {
		return eval.Secrets{}, ErrLocked
	}
	var plain plainSecrets
	if err := json.Unmarshal(text, &plain); err != nil {
		return eval.Secrets{}, err
	}
	secrets := eval.Secrets{Key: eval.Secret(plain.Key), Headers: map[string]eval.Secret{}}
	for name, secret := range plain.Headers {
		secrets.Headers[name] = eval.Secret(secret)
	}
	return secrets, nil
}

package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"assay/eval"
)

// KeyFileName is the file in the data directory that holds the key to the stored secrets. No backup includes it.
const KeyFileName = "secret.key"

// ErrLocked means that stored secrets cannot be read with this data directory's key file.
var ErrLocked = eval.Conflict("The saved key cannot be read, because " + KeyFileName +
	" is not the file that it was encrypted with. Restore that file, or enter the key again.")

func (db *DB) loadCipher() (cipher.AEAD, error) {
	path := filepath.Join(db.dir, KeyFileName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key := make([]byte, 32)
		rand.Read(key)
		text = []byte(hex.EncodeToString(key) + "\n")
		err = atomic.WriteFile(path, strings.NewReader(string(text)))
	}
	if err != nil {
		return nil, fmt.Errorf("load the encryption key: %w", err)
	}
	key, err := hex.DecodeString(strings.TrimSpace(string(text)))
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// plainSecrets is eval.Secrets without the mask.
type plainSecrets struct {
	Key     string            `json:"key"`
	Headers map[string]string `json:"headers"`
}

// seal encrypts secrets so that they open only for the origin of address. It returns nil if there are none.
func (db *DB) seal(secrets eval.Secrets, address string) ([]byte, error) {
	if secrets.Empty() {
		return nil, nil
	}
	aead, err := db.cipher()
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
	aead, err := db.cipher()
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

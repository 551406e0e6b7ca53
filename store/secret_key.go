package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"assay/eval"
	"assay/eval/text"
)

// KeyFileName is the file in the data directory that holds the key to the stored secrets. No backup includes it.
const KeyFileName = "secret.key"

// ErrLocked means that stored secrets cannot be read with this data directory's key file.
var ErrLocked = eval.Conflict(text.New("The saved keys cannot be read, because secret.key is missing, empty or not the file " +
	"that they were encrypted with. Put that file back in the data directory. " +
	"If it is lost, run “assay key reset” on the server, then enter each key again."))

// readKey returns ErrLocked if there is no key in the file. It reads the file at each use, so that putting it back
// needs no restart.
func (db *DB) readKey() (cipher.AEAD, error) {
	content, err := os.ReadFile(filepath.Join(db.dir, KeyFileName))
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, eval.Conflict(text.New("Assay may not read secret.key. Give that file to the user that runs Assay."))
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("load the encryption key: %w", err)
	}
	key, hexErr := hex.DecodeString(strings.TrimSpace(string(content)))
	block, err := aes.NewCipher(key)
	if hexErr != nil || err != nil {
		return nil, ErrLocked
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// sealingKey returns the key for a new secret, and creates it for the first. While the stored secrets are locked it
// refuses: a secret saved under another key would itself be locked once the right file is put back.
func (db *DB) sealingKey(ctx context.Context) (cipher.AEAD, error) {
	db.keyCreation.Lock()
	defer db.keyCreation.Unlock()
	locked, total, err := db.lockedSecrets(ctx, db.read)
	if err != nil {
		return nil, err
	}
	if total > 0 && len(locked) == total {
		return nil, eval.Invalid("key", "%s", ErrLocked)
	}
	if aead, err := db.readKey(); !errors.Is(err, ErrLocked) {
		return aead, err
	}
	if err := db.createKey(); err != nil {
		return nil, fmt.Errorf("create the encryption key: %w", err)
	}
	return db.readKey()
}

// createKey sets a damaged file aside, since it might yet be repaired to open a backup.
func (db *DB) createKey() error {
	path := filepath.Join(db.dir, KeyFileName)
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if err := os.Rename(path, path+".damaged"); err != nil {
			return err
		}
	}
	key := make([]byte, 32)
	rand.Read(key)
	return writePrivate(path, hex.EncodeToString(key)+"\n")
}

// writePrivate replaces a file, whole or not at all, with one for its owner alone.
func writePrivate(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return atomic.ReplaceFile(file.Name(), path)
}

// LockedSecret names a model, an application or a webhook whose secrets the key file does not open.
type LockedSecret struct {
	Kind            RecordKind
	Workspace, Name string
	id              int64
}

// LockedSecrets lists, for every workspace, the secrets that cannot be read.
func (db *DB) LockedSecrets(ctx context.Context) ([]LockedSecret, error) {
	locked, _, err := db.lockedSecrets(ctx, db.read)
	return locked, err
}

func (db *DB) lockedSecrets(ctx context.Context, q querier) (locked []LockedSecret, total int, err error) {
	err = each(ctx, q, func(rows *sql.Rows) error {
		var secret LockedSecret
		var sealed []byte
		var address string
		if err := rows.Scan(&secret.Kind, &secret.id, &secret.Workspace, &secret.Name, &sealed, &address); err != nil {
			return err
		}
		total++
		if _, err := db.unseal(sealed, address); !errors.Is(err, ErrLocked) {
			return err
		}
		locked = append(locked, secret)
		return nil
	}, `SELECT kind, s.id, w.name, s.name, secrets, ifnull(address, '') FROM (
			SELECT ? AS kind, id, workspace_id, name, secrets, config ->> 'base_url' AS address FROM models
			UNION ALL SELECT ?, id, workspace_id, name, secrets, config ->> 'url' FROM applications
			UNION ALL SELECT ?, id, workspace_id, name, secrets, '' FROM webhooks
		) AS s JOIN workspaces AS w ON w.id = workspace_id WHERE secrets IS NOT NULL ORDER BY w.id, kind, s.name`,
		ModelRecord, ApplicationRecord, WebhookRecord)
	return locked, total, err
}

// ForgetLockedSecrets removes the secrets that cannot be read, so that they can be entered again, and lists them.
func (db *DB) ForgetLockedSecrets(ctx context.Context) (locked []LockedSecret, err error) {
	tables := map[RecordKind]string{ModelRecord: "models", ApplicationRecord: "applications", WebhookRecord: "webhooks"}
	err = db.transact(ctx, func(tx *sql.Tx) (err error) {
		if locked, _, err = db.lockedSecrets(ctx, tx); err != nil {
			return err
		}
		for _, secret := range locked {
			if err := change(ctx, tx, `UPDATE `+tables[secret.Kind]+` SET secrets = NULL WHERE id = ?`, secret.id); err != nil {
				return err
			}
		}
		return nil
	})
	return locked, err
}

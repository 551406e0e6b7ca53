package store

import (
	"crypto/rand"
	"crypto/sha256"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"

	"assay/eval"
)

// The bounds on a password. bcrypt reads no further than the upper one.
const (
	MinPasswordLength = 10
	maxPasswordBytes  = 72
)

// PasswordCost is bcrypt's cost for new hashes. Only package storetest lowers it.
var PasswordCost = 12

// PasswordHash is a password as it is stored. bcrypt is slow without being large, so a burst of sign-ins
// costs no memory.
type PasswordHash string

// HashPassword checks a new password and hashes it. Its problem is on the field "password".
func HashPassword(password string) (PasswordHash, error) {
	switch {
	case utf8.RuneCountInString(password) < MinPasswordLength:
		return "", eval.Invalid("password", "A password needs at least %d characters.", MinPasswordLength)
	case len(password) > maxPasswordBytes:
		return "", eval.Invalid("password", "This password is too long. The limit is %d bytes: "+
			"that many Latin letters, or a third as many Chinese characters.", maxPasswordBytes)
	}
	hash, err := bcrypt.GenerateFromPassword([]byte(password), PasswordCost)
	return PasswordHash(hash), err
}

// matches checks a password. It takes as long for the empty hash of an unknown account as for a real hash,
// so that timing does not show which accounts exist.
func (h PasswordHash) matches(password string) bool {
	if h == "" {
		_, _ = bcrypt.GenerateFromPassword(nil, PasswordCost)
		return false
	}
	return len(password) <= maxPasswordBytes && bcrypt.CompareHashAndPassword([]byte(h), []byte(password)) == nil
}

// newCredential returns a random credential and the digest under which it is stored.
func newCredential(prefix string) (string, []byte) {
	credential := prefix + rand.Text()
	return credential, digest(credential)
}

func digest(credential string) []byte {
	sum := sha256.Sum256([]byte(credential))
	return sum[:]
}

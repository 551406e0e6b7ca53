package eval

import (
	"crypto/sha256"
	"encoding/hex"

	"assay/eval/text"
)

// CommonError is the outputs on which one step failed with one message.
type CommonError struct {
	// Source is a scorer's name, NameApp or NamePairwise.
	Source  string      `json:"source"`
	Message text.Public `json:"message"`
	// Positions lists, for each variant, the rows with this error in order. Count is how many outputs have it.
	Positions [][]int `json:"-"`
	Count     int     `json:"count"`
}

// Key names the error in an address, for which its message may be too long.
func (e CommonError) Key() string {
	sum := sha256.Sum256([]byte(e.Source + "\x00" + e.Message.String()))
	return hex.EncodeToString(sum[:8])
}

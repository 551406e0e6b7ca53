package app

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"assay/eval"
)

// Remember gives an application the shape that an earlier run of its task learned, and has it call save with what it
// learns next. It must come before the first Answer. It does nothing to an application that is not a service.
func Remember(application Application, shape eval.StreamShape, save func(eval.StreamShape)) {
	if s, ok := application.(*service); ok {
		s.format.learner.shape, s.format.learner.save = shape, save
	}
}

// storedReply is a held reply as it is kept between the runs of a task.
type storedReply struct {
	heldReply
	Settings string     `json:"settings"`
	Usage    eval.Usage `json:"usage"`
}

// Encode returns the reply and what it cost, for Restore.
func (h *Held) Encode(usage eval.Usage) ([]byte, error) {
	return json.Marshal(storedReply{h.reply, h.service.format.settingsDigest(), usage})
}

// Restore returns a reply that an earlier run held, and what it cost. It must come after Remember.
// It returns nil if the application has changed since, so that the row must be asked again.
func Restore(application Application, encoded []byte) (*Held, eval.Usage) {
	var stored storedReply
	s, ok := application.(*service)
	readable := json.Unmarshal(encoded, &stored) == nil
	if !ok || !readable || stored.Settings != s.format.settingsDigest() {
		return nil, eval.Usage{}
	}
	if s.format.events != "" {
		stored.Ambiguous, stored.Proves = false, ""
	}
	s.format.learner.observe(stored.Proves, stored.openQuestions)
	return &Held{service: s, reply: stored.heldReply}, stored.Usage
}

// settingsDigest identifies the settings on which a held reply depends. It leaves out events, so that setting that
// reads the replies which waited for it.
func (f *format) settingsDigest() string {
	spec := f.HTTP
	spec.Events, spec.Limits, spec.APIKeyEnv, spec.SecretHeadersEnv = "", eval.Limits{}, "", nil
	encoded, _ := json.Marshal(spec) // it has only strings and zeros
	return fmt.Sprintf("%x", sha256.Sum256(encoded))
}

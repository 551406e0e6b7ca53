package eval

import (
	"fmt"
	"strings"
)

// Part is something that a task calls or runs, and that can be put right while the task is at rest.
type Part struct {
	Kind PartKind `json:"kind"`
	// Name is that of the model, of the application's variant, or of the scorer, as the task knows it.
	Name string `json:"name"`
}

// PartKind says what a Part is.
type PartKind string

// The kinds of part. The pairwise judge is the scorer NamePairwise.
const (
	PartModel  PartKind = "model"
	PartApp    PartKind = "app"
	PartScorer PartKind = "scorer"
)

// Key is the form in which a task's HaltedBy stores the part.
func (p Part) Key() string { return string(p.Kind) + ":" + p.Name }

// Title names the part for a reader.
func (p Part) Title() string {
	switch p.Kind {
	case PartModel:
		return fmt.Sprintf("Model “%s”", p.Name)
	case PartApp:
		return fmt.Sprintf("Application (variant “%s”)", p.Name)
	}
	return fmt.Sprintf("Scorer “%s”", p.Name)
}

// Change is how one part of a task differs now from what the task froze.
type Change struct {
	Part
	Settings []ChangedSetting `json:"settings,omitempty"`
	// Left counts the outputs that would be made or scored with the change, of the Total that use the part.
	Left  int `json:"left"`
	Total int `json:"total"`
	// Required says that the task cannot go on without the change, because the key that it used is gone.
	Required bool `json:"required,omitempty"`
	// Problem says why the change cannot be taken up. Such a change has no Settings.
	Problem string `json:"problem,omitempty"`
}

// ChangedSetting is one setting of a Change. Its values are fit to show: they hold no credential.
type ChangedSetting struct {
	// Name is the setting's key in a task file, or SettingKey or SettingRecord.
	Name   string `json:"name"`
	Before string `json:"before"`
	After  string `json:"after"`
	// OverriddenBy lists the applications and scorers that set this parameter of a model themselves.
	// The change does not reach their calls.
	OverriddenBy []Part `json:"overridden_by,omitempty"`
}

// The settings of a saved model or application that a task file has no key for.
const (
	SettingKey    = "key"
	SettingRecord = "record"
)

// String reads like: Model “small”: max_tokens (50 → 500).
func (c Change) String() string {
	settings := make([]string, len(c.Settings))
	for i, s := range c.Settings {
		before, after := differingParts(s.Before, s.After)
		settings[i] = fmt.Sprintf("%s (%s → %s)", s.Name, before, after)
		for _, part := range s.OverriddenBy {
			settings[i] = fmt.Sprintf("%s [overridden by %s]", settings[i], part.Title())
		}
	}
	return c.Title() + ": " + strings.Join(settings, ", ") + strings.TrimSuffix(c.Problem, ".")
}

// differingParts shortens two long texts, such as prompts, to the place where they begin to differ.
func differingParts(before, after string) (string, string) {
	const shown, lead = 120, 20
	a, b := []rune(before), []rune(after)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if max(len(a), len(b)) > shown && same > lead {
		before, after = "…"+string(a[same-lead:]), "…"+string(b[same-lead:])
	}
	return Shorten(before, shown), Shorten(after, shown)
}

package eval

import (
	"assay/eval/text"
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
	// PartTask stands for the task's own settings, where two tasks are compared.
	PartTask PartKind = "task"
)

// Key is the form in which a task's HaltedBy stores the part.
func (p Part) Key() string { return string(p.Kind) + ":" + p.Name }

// Title names the part for a reader.
func (p Part) Title() text.Message {
	switch p.Kind {
	case PartModel:
		return text.New("Model “%s”", p.Name)
	case PartApp:
		return text.New("Application (variant “%s”)", VariantLabel(p.Name))
	case PartTask:
		return text.New("Task")
	}
	return text.New("Scorer “%s”", StepLabel(p.Name))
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
	Problem text.Public `json:"problem,omitzero"`
}

// ChangedSetting is one setting of a Change. Its values are fit to show: they hold no credential.
type ChangedSetting struct {
	// Name is the setting's key in a task file, or SettingKey or SettingRecord.
	Name   string      `json:"name"`
	Before text.Public `json:"before"`
	After  text.Public `json:"after"`
	// OverriddenBy lists the applications and scorers that set this parameter of a model themselves.
	// The change does not reach their calls.
	OverriddenBy []Part `json:"overridden_by,omitempty"`
}

// The settings of a saved model or application that a task file has no key for.
const (
	SettingKey    = "key"
	SettingRecord = "record"
)

// Words reads like: Model “small”: max_tokens (50 → 500).
func (c Change) Words() text.Message {
	if !c.Problem.IsZero() {
		return text.New("%s: %s", c.Title(), c.Problem)
	}
	settings := make([]text.Message, len(c.Settings))
	for i, s := range c.Settings {
		before, after := differingParts(s.Before.Message, s.After.Message)
		settings[i] = text.New("%s (%s → %s)", s.Name, before, after)
		for _, part := range s.OverriddenBy {
			settings[i] = text.New("%s [overridden by %s]", settings[i], part.Title())
		}
	}
	return text.New("%s: %s.", c.Title(), text.Commas(settings))
}

// differingParts shortens two long texts, such as prompts, to the place where they begin to differ.
// Only users' own values are that long.
func differingParts(before, after text.Message) (text.Message, text.Message) {
	const shown, lead = 120, 20
	a, b := []rune(before.String()), []rune(after.String())
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	part := func(whole text.Message, value []rune) text.Message {
		switch {
		case max(len(a), len(b)) > shown && same > lead:
			return text.Verbatim(Shorten("…"+string(value[same-lead:]), shown))
		case len(value) > shown:
			return text.Verbatim(Shorten(string(value), shown))
		}
		return whole
	}
	return part(before, a), part(after, b)
}

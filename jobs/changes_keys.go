package jobs

import (
	"context"
	"slices"

	"assay/eval"
	"assay/eval/diff"
	"assay/eval/text"
	"assay/store"
)

// record is what a frozen spec knows of the saved model or application that holds a key.
type record struct {
	id     int64
	url    string
	hasKey bool
}

// changesBetween adds to the settings that differ what has become of each saved record and its key.
func changesBetween(ctx context.Context, w store.Workspace, task eval.Task, now *eval.Frozen) ([]eval.Change, error) {
	replaced, err := w.ReplacedKeys(ctx, task.ID)
	if err != nil {
		return nil, err
	}
	differences := diff.Parts(task.Frozen, now)
	var changes []eval.Change
	for _, part := range partsOf(task.Frozen) {
		change := eval.Change{Part: part}
		if i := slices.IndexFunc(differences, func(c eval.Change) bool { return c.Part == part }); i >= 0 {
			change = differences[i]
		}
		before, after := recordOf(task.Frozen, part), recordOf(now, part)
		ids := replaced.Models
		if part.Kind == eval.PartApp {
			ids = replaced.Applications
		}
		if before.id != 0 && after.id != 0 {
			addRecordChanges(&change, before, after, slices.Contains(ids, after.id))
		}
		if change.Settings != nil {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func recordOf(frozen *eval.Frozen, part eval.Part) record {
	switch part.Kind {
	case eval.PartModel:
		model := frozen.Models[part.Name]
		return record{model.ID, model.BaseURL, model.HasKey}
	case eval.PartApp:
		app := frozen.Variants[frozen.VariantIndex(part.Name)].App
		return record{app.ID, app.URL, app.HasSecrets}
	}
	return record{}
}

func addRecordChanges(change *eval.Change, before, after record, keyReplaced bool) {
	if before.id != after.id {
		added := eval.ChangedSetting{Name: eval.SettingRecord}
		added.Before.Message, added.After.Message = text.New("deleted"), text.New("added again")
		change.Settings = append(change.Settings, added)
	}
	// savedAccess gives a key only to the record, and the server, that it was saved with.
	moved := before.id != after.id || eval.Origin(before.url) != eval.Origin(after.url)
	change.Required = moved && before.hasKey
	if before.hasKey != after.hasKey || after.hasKey && (moved || keyReplaced) {
		none := text.Public{Message: text.New("none")}
		key := eval.ChangedSetting{Name: eval.SettingKey, Before: none, After: none}
		if before.hasKey {
			key.Before.Message = text.New("the old one")
		}
		if after.hasKey {
			key.After.Message = text.New("a new one")
		}
		change.Settings = append(change.Settings, key)
	}
}

package jobs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"assay/eval"
	"assay/store"
)

// adoptCorrections lets a failed task take up the corrected address or name of what it failed on, and notes that
// for the report. Anything else stays as it was frozen, unless the task has not yet had a single reply.
func adoptCorrections(ctx context.Context, w store.Workspace, task eval.Task) error {
	if task.Status != eval.Failed {
		return nil
	}
	models, err := w.Models(ctx)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(task.Frozen.Models)) {
		if task.Usage.Calls == 0 || slices.Contains(task.HaltedBy, modelEndpoint(name)) {
			adoptModel(task, name, models)
		}
	}
	for i, variant := range task.Frozen.Variants {
		halted := task.Usage.Calls == 0 || slices.Contains(task.HaltedBy, appEndpoint(variant.Name))
		if halted && variant.App.Kind == eval.AppHTTP && variant.App.ID != 0 {
			if err := adoptURL(ctx, w, task, &task.Frozen.Variants[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

func adoptModel(task eval.Task, name string, saved []eval.Model) {
	then := task.Frozen.Models[name]
	i := slices.IndexFunc(saved, func(m eval.Model) bool { return m.ID == then.ID })
	if i < 0 { // deleted, and perhaps added again
		i = slices.IndexFunc(saved, func(m eval.Model) bool { return m.Name == name })
	}
	if i < 0 || then.ID == 0 {
		return
	}
	now := saved[i]
	if now.BaseURL != then.BaseURL || now.Model != then.Model {
		note(task, fmt.Sprintf("the model “%s” changed from %s at %s to %s at %s",
			name, then.Model, then.BaseURL, now.Model, now.BaseURL))
	}
	then.ID, then.HasKey, then.BaseURL, then.Model = now.ID, now.HasKey, now.BaseURL, now.Model
	task.Frozen.Models[name] = then
}

func adoptURL(ctx context.Context, w store.Workspace, task eval.Task, variant *eval.Variant) error {
	now, err := w.Application(ctx, variant.App.ID)
	if errors.Is(err, eval.ErrNotFound) {
		return nil
	}
	if err != nil || now.Kind != eval.AppHTTP || ownURL(task.Spec, variant.App.URL) {
		return err
	}
	if now.URL != variant.App.URL {
		note(task, fmt.Sprintf("the URL of “%s” changed from %s to %s", variant.Name, variant.App.URL, now.URL))
	}
	variant.App.URL, variant.App.HasSecrets = now.URL, now.HasSecrets
	return nil
}

// ownURL reports whether the spec gave this URL itself, rather than taking it from a saved application.
func ownURL(spec eval.Spec, url string) bool {
	return spec.App.URL == url ||
		slices.ContainsFunc(spec.Compare.Variants, func(v eval.Variant) bool { return v.App.URL == url })
}

func note(task eval.Task, change string) {
	task.Frozen.Notes = append(task.Frozen.Notes,
		fmt.Sprintf("On resuming, with %d of %d outputs done, %s.", task.Progress.Done, task.Progress.Total, change))
}

// The names by which a task records what halted it.

func modelEndpoint(name string) string { return "model:" + name }

func appEndpoint(variant string) string { return "app:" + variant }

// endpointsOf lists what a variant calls to answer.
func endpointsOf(variant eval.Variant) []string {
	switch spec := variant.App; {
	case spec.Kind == eval.AppHTTP:
		return []string{appEndpoint(variant.Name)}
	case spec.Knowledge != nil && spec.Knowledge.EmbeddingModel != "":
		return []string{modelEndpoint(spec.Model), modelEndpoint(spec.Knowledge.EmbeddingModel)}
	case spec.Model != "":
		return []string{modelEndpoint(spec.Model)}
	}
	return nil
}

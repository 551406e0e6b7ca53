package eval

// Rename is a saved record's change of name, which the specs and applications that refer to it must follow.
type Rename struct {
	Of       RenameKind
	From, To string
}

// RenameKind says what was renamed.
type RenameKind int

// The records that specs refer to by a name that can change.
const (
	RenameModel RenameKind = iota
	RenameApp
	RenameKnowledge
	RenameSet
)

// InApp updates an application's references, and reports whether it had any.
func (r Rename) InApp(app *App) bool {
	changed := r.follow(RenameModel, &app.Model)
	if k := app.Knowledge; k != nil {
		changed = r.follow(RenameKnowledge, &k.Name) || changed
		changed = r.follow(RenameModel, &k.EmbeddingModel) || changed
	}
	return changed
}

// InSpec updates a spec's references, and reports whether it had any.
func (r Rename) InSpec(spec *Spec) bool {
	if _, own := spec.Models[r.From]; own && r.Of == RenameModel {
		return false
	}
	apps := []*App{&spec.App}
	for i := range spec.Compare.Variants {
		apps = append(apps, &spec.Compare.Variants[i].App)
	}
	changed := spec.Compare.Judge != nil && r.follow(RenameModel, &spec.Compare.Judge.Model)
	for _, app := range apps {
		changed = r.follow(RenameApp, &app.Name) || changed
		changed = r.InApp(app) || changed
	}
	for i := range spec.Sets {
		changed = r.follow(RenameSet, &spec.Sets[i]) || changed
	}
	for i := range spec.Scorers {
		changed = r.follow(RenameModel, &spec.Scorers[i].Model) || changed
	}
	return changed
}

func (r Rename) follow(kind RenameKind, name *string) bool {
	if r.Of != kind || *name != r.From {
		return false
	}
	*name = r.To
	return true
}

package plan

import (
	"reflect"
	"slices"

	"assay/eval/text"
)

// takeSource gives a re-score the rows and variants of the task whose outputs it copies.
func (c *checker) takeSource() {
	source := c.catalog.Source
	if !source.Finished() {
		c.problems.Add("", "“%s” has not run to its end, so its outputs cannot be scored again yet.", source.Name)
		return
	}
	from, to := source.Frozen, c.frozen
	to.Sets, to.Columns, to.Roles, to.Rows, to.Seed = from.Sets, from.Columns, from.Roles, from.Rows, from.Seed
	to.Variants, to.Repeats, to.FormerNames = slices.Clone(from.Variants), from.Repeats, from.FormerNames
	for _, variant := range to.Variants {
		c.checkRecordedColumns("", variant.App)
	}
	to.Notes = append(slices.Clone(from.Notes),
		text.New("The outputs and their timings are copied from the task “%s”, which paid for them.", source.Name))
}

// keepSourceModels records the models that made a re-score's outputs as they were then.
// One that has been edited since, and now judges, is two different things under one name.
func (c *checker) keepSourceModels() {
	if c.catalog.Source == nil {
		return
	}
	keep := func(name *string) {
		then, ok := c.catalog.Source.Frozen.Models[*name]
		if !ok {
			return
		}
		if now, used := c.frozen.Models[*name]; used && !reflect.DeepEqual(now, then) {
			*name += " (earlier)"
		}
		c.frozen.Models[*name] = then
	}
	for i := range c.frozen.Variants {
		spec := &c.frozen.Variants[i].App
		keep(&spec.Model)
		if spec.Knowledge != nil {
			spec.Knowledge = new(*spec.Knowledge)
			keep(&spec.Knowledge.EmbeddingModel)
		}
	}
}

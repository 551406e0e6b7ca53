package plan

import (
	"assay/eval"
	"assay/eval/app"
	"assay/eval/llm"
	"assay/eval/text"
)

// checkRepeats freezes the number of repeats. One repeat is frozen as none, so that both spell the same task.
func (c *checker) checkRepeats() {
	if c.spec.Repeats == nil || *c.spec.Repeats == 1 {
		return
	}
	repeats := *c.spec.Repeats
	recorded, hasRecorded := find(c.frozen.Variants, func(v eval.Variant) bool { return v.App.Kind == eval.AppRecorded })
	seeded, hasSeeded := find(c.frozen.Variants, func(v eval.Variant) bool { return app.SendsFixedSeed(v.App) })
	switch {
	case repeats < 1 || repeats > eval.MaxRepeats:
		c.problems.Add("repeats", "The number of repeats must be between 1 and %d.", eval.MaxRepeats)
	case hasRecorded:
		c.problems.Add("repeats", "The outputs of “%s” are recorded in the set, so every repeat would be the same text. "+
			"Remove the repeats, or test an application that Assay can call.", recorded.Name)
	case hasSeeded:
		c.problems.Add("repeats", "The request of “%s” has a fixed seed, so every repeat would get the same answer. "+
			"Take the seed out of its URL or body, or remove the repeats.", seeded.Name)
	case c.frozen.Rows*repeats > eval.MaxTaskRows:
		c.problems.Add("repeats", "A task can have at most %d rows, counting each repeat; this one would have %d. "+
			"Take a sample, or fewer repeats.", text.Count(eval.MaxTaskRows), text.Count(c.frozen.Rows*repeats))
	default:
		c.frozen.Repeats = repeats
		c.noteSeeds()
	}
}

func (c *checker) noteSeeds() {
	for _, variant := range c.frozen.Variants {
		if params := c.frozen.Models[variant.App.Model].Parameters().With(variant.App.Params); len(llm.ShiftedSeeds(params, 0)) > 0 {
			c.frozen.AddNote(text.New("The seed parameter goes up by one with each repeat. One seed would give every repeat the same output."))
		}
	}
}

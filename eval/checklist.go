package eval

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Checklist is the items that a judge looks for, as a person would type them. It may hold variables.
// YAML and JSON may also give a list, which becomes a line for each item.
type Checklist string

// UnmarshalJSON implements json.Unmarshaler.
func (c *Checklist) UnmarshalJSON(data []byte) error {
	return c.decode(func(into any) error { return json.Unmarshal(data, into) })
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Checklist) UnmarshalYAML(node *yaml.Node) error { return c.decode(node.Decode) }

func (c *Checklist) decode(decode func(into any) error) error {
	var items []string
	if decode(&items) != nil {
		return decode((*string)(c))
	}
	for i, item := range items {
		items[i] = "- " + strings.Join(strings.Fields(item), " ")
	}
	*c = Checklist(strings.Join(items, "\n"))
	return nil
}

// UnmetItems returns the Verdict.Unmet of a checklist's verdict, which has this detail. The detail may be nil.
func (d *Detail) UnmetItems() (unmet []string) {
	if d == nil {
		return nil
	}
	for _, list := range d.Lists {
		for _, item := range list.Statements {
			if !item.Holds() {
				unmet = append(unmet, CellKey(item.Text))
			}
		}
	}
	return unmet
}

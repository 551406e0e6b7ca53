package eval

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"assay/eval/text"
)

// Category is a verdict that a judge can give by name, with the score that it counts as.
type Category struct {
	Name  string
	Value float64
}

// Categories are in the order in which they were written, and several may share a value.
// In YAML and JSON they are one mapping from names to values.
type Categories []Category

// Index finds a category by its name, in any case and with a space for an underscore. It returns -1 if there is none.
func (c Categories) Index(name string) int {
	if i := slices.IndexFunc(c, func(category Category) bool { return category.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(c, func(category Category) bool { return Fold(category.Name) == Fold(name) })
}

// Names lists the categories' names.
func (c Categories) Names() []string {
	names := make([]string, len(c))
	for i, category := range c {
		names[i] = category.Name
	}
	return names
}

// MarshalJSON implements json.Marshaler.
func (c Categories) MarshalJSON() ([]byte, error) {
	entries := make([]string, len(c))
	for i, category := range c {
		value, err := json.Marshal(category.Value)
		if err != nil {
			return nil, err
		}
		entries[i] = JSONText(category.Name) + ":" + string(value)
	}
	return []byte("{" + strings.Join(entries, ",") + "}"), nil
}

// UnmarshalJSON implements json.Unmarshaler.
func (c *Categories) UnmarshalJSON(data []byte) error {
	object := gjson.ParseBytes(data)
	if *c = nil; object.Type == gjson.Null {
		return nil
	}
	for name, value := range object.ForEach {
		if !object.IsObject() || value.Type != gjson.Number {
			return errCategories
		}
		*c = append(*c, Category{name.Str, value.Num})
	}
	return nil
}

// UnmarshalYAML implements yaml.Unmarshaler.
func (c *Categories) UnmarshalYAML(node *yaml.Node) error {
	if *c = (Categories{}); node.Kind != yaml.MappingNode {
		return errCategories
	}
	for pair := range slices.Chunk(node.Content, 2) {
		var value *float64
		if pair[1].Decode(&value) != nil || value == nil {
			return errCategories
		}
		*c = append(*c, Category{pair[0].Value, *value})
	}
	return nil
}

var errCategories = text.Errorf("Give each category a name and a number, such as {right: 1, partly: 0.5, wrong: 0}.")

package diff

import (
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/app"
	"assay/eval/text"
)

// Comparable returns a frozen application as this release would call it, without its limits.
func Comparable(spec eval.App) eval.App {
	if checked, err := app.Check(spec, nil); err == nil {
		spec = checked
	}
	spec.Limits = eval.Limits{}
	return spec
}

// settingsOf reads the settings from a value's JSON, so that a new field is compared without being listed here.
// The entries of a mapping have keys such as "params.seed".
func settingsOf(value any) map[string]string {
	data, _ := json.Marshal(value) // a frozen spec is stored as JSON
	settings := map[string]string{}
	for key, field := range gjson.ParseBytes(data).ForEach {
		if !field.IsObject() {
			settings[key.Str] = field.String()
			continue
		}
		for inner, entry := range field.ForEach {
			settings[key.Str+"."+inner.Str] = entry.String()
		}
	}
	// These say which record the settings came from, and never reach a request.
	for _, key := range []string{"id", "name", "has_key", "has_secrets", "knowledge.name"} {
		delete(settings, key)
	}
	return settings
}

func changedSettings(before, after map[string]string) (changed []eval.ChangedSetting) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if before[name] == after[name] {
			continue
		}
		setting := eval.ChangedSetting{Name: name}
		setting.Before.Message, setting.After.Message = shown(name, before[name]), shown(name, after[name])
		if name == "knowledge.version" {
			setting.Name = "knowledge"
		}
		if setting.Before == setting.After {
			setting.After.Message = text.New("%s, changed", setting.After)
		}
		changed = append(changed, setting)
	}
	return changed
}

// shown returns a setting's value for a report, without the places in which services take credentials.
func shown(name, value string) text.Message {
	switch {
	case value == "":
		return text.New("not set")
	case name == "knowledge.version":
		return text.New("its documents")
	case strings.HasPrefix(name, "headers."):
		return text.New("a value")
	case name == "url" || name == "base_url":
		address, _, _ := strings.Cut(value, "?")
		if u, err := url.Parse(address); err == nil {
			return text.Verbatim(u.Scheme + "://" + u.Host + u.Path)
		}
		return text.New("an address")
	}
	return text.Verbatim(value)
}

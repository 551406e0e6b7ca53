// Package testdata embeds the sample that a new server starts with, and the examples of the manual.
package testdata

import "embed"

// Files holds each sample's task file, which needs no key and no network, and the CSV file that it names.
//
//go:embed sample*.csv sample*.yaml
var Files embed.FS

// Sample names a task file in Files, and the set as which its CSV file is imported.
type Sample struct{ TaskFile, SetName string }

// Samples is keyed by a language's tag. A language need not have one.
var Samples = map[string]Sample{
	"en": {"sample.yaml", "Sample: support questions"},
	"zh": {"sample.zh.yaml", "示例：客服问题"},
}

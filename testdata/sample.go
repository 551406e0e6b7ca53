// Package testdata embeds the sample set and the sample task that a new server starts with.
package testdata

import _ "embed"

// SampleSet is the CSV file that SampleTask names.
//
//go:embed sample.csv
var SampleSet string

// SampleTask is a task file that needs no key and no network.
//
//go:embed sample.yaml
var SampleTask []byte

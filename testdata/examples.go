package testdata

import "embed"

// Examples holds the folder "examples": the files that the manual's guides use.
//
//go:embed examples
var Examples embed.FS

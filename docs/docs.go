// Package docs embeds the manual, so that the server can show it without a network.
package docs

import "embed"

// Files holds the manual's pages, in Markdown, and their pictures.
//
//go:embed *.md guides reference images
var Files embed.FS

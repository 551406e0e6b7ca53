// Package static embeds the stylesheet, the scripts and the vendored libraries, and serves them.
//
// Every file in css is part of the one stylesheet, app.css, in the order of the names: the numbered files
// first, then one for each area. Scripts in js are modules: app.js runs on every page, and a page names the others.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"
)

//go:embed css js vendor favicon.svg
var files embed.FS

// Prefix begins the address of every file.
const Prefix = "/static/"

type asset struct {
	plain   []byte
	gzipped func() []byte
}

// load returns the assets by name, and a version that changes whenever one of them does.
var load = sync.OnceValues(func() (map[string]asset, string) {
	contents, hash := map[string][]byte{}, sha256.New()
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := files.ReadFile(name)
		if path.Dir(name) == "css" {
			name = "app.css"
		}
		contents[name] = append(contents[name], content...)
		hash.Write(content)
		return err
	})
	if err != nil {
		panic(err)
	}
	assets := map[string]asset{}
	for name, content := range contents {
		assets[name] = asset{content, sync.OnceValue(func() []byte { return compress(content) })}
	}
	return assets, hex.EncodeToString(hash.Sum(nil)[:6])
})

func compress(content []byte) []byte {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	// Writing to memory cannot fail.
	_, _ = writer.Write(content)
	_ = writer.Close()
	return buffer.Bytes()
}

// URL returns the address of a file, such as "app.css" or "js/app.js". The version is a folder in it,
// so that modules can import each other by relative names.
func URL(name string) string {
	_, version := load()
	return Prefix + version + "/" + name
}

// Serve answers a request for an address that URL returned.
func Serve(w http.ResponseWriter, r *http.Request) {
	assets, current := load()
	version, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	file, ok := assets[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header, content := w.Header(), file.plain
	header.Set("Content-Type", contentType(name))
	header.Set("Vary", "Accept-Encoding")
	if version == current {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		header.Set("Content-Encoding", "gzip")
		content = file.gzipped()
	}
	_, _ = w.Write(content) // fails only if the browser has gone
}

func contentType(name string) string {
	if kind := mime.TypeByExtension(path.Ext(name)); kind != "" {
		return kind
	}
	return "text/plain; charset=utf-8"
}

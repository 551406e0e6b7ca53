package extract

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"assay/eval/knowledge"
	"assay/eval/text"
)

// pdfMemory is the part of memoryLimit that PDFium may use.
const pdfMemory = memoryLimit / 2

var (
	errScan = text.Errorf("It has no text, so it is probably a scan. Run text recognition (OCR) on it first.")
	errFont = text.Errorf("Its fonts do not say which letters they draw. Export it again, or run text recognition (OCR) on it.")
)

// pdfEngine is PDFium, run as WebAssembly with no files mounted.
type pdfEngine struct{ pdfium.Pdfium }

func startPDFium(cacheDir string) (pdfEngine, error) {
	cacheDir = filepath.Join(cacheDir, "pdfium")
	pool, err := compilePDFium(cacheDir)
	if err != nil && os.RemoveAll(cacheDir) == nil {
		// A damaged cache would otherwise fail every start until somebody deleted it.
		pool, err = compilePDFium(cacheDir)
	}
	if err != nil {
		return pdfEngine{}, err
	}
	instance, err := pool.GetInstanceWithContext(context.Background())
	return pdfEngine{instance}, err
}

func compilePDFium(cacheDir string) (pdfium.Pool, error) {
	cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
	if err != nil {
		return nil, err
	}
	return webassembly.Init(webassembly.Config{
		Context:  experimental.WithCompilationWorkers(context.Background(), 2),
		MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
		RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(cache).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
			WithMemoryLimitPages(pdfMemory >> 16),
	})
}

func (e pdfEngine) read(content []byte) (string, error) {
	doc, err := e.OpenDocument(&requests.OpenDocument{File: &content})
	if err != nil {
		return "", pdfRefusal(err)
	}
	count, err := e.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil {
		return "", pdfRefusal(err)
	}
	if count.PageCount > MaxPages {
		return "", tooManyPages(count.PageCount)
	}
	pages := make([][]line, count.PageCount)
	var legible, illegible int
	for i := range pages {
		page := requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}}
		if pages[i], err = e.lines(page); err != nil {
			return "", pdfRefusal(err)
		}
		for _, l := range pages[i] {
			words := l.text()
			known := len(strings.Map(dropUnknown, words))
			legible, illegible = legible+known, illegible+len(words)-known
		}
		if legible > knowledge.MaxDocumentBytes {
			return "", errTooLong
		}
	}
	if illegible > legible {
		return "", errFont
	}
	if dropRunningHeads(pages); !hasLines(pages) {
		return "", errScan
	}
	return layOut(pages), nil
}

func dropUnknown(r rune) rune {
	if r == unicode.ReplacementChar {
		return -1
	}
	return r
}

func hasLines(pages [][]line) bool {
	for _, lines := range pages {
		if len(lines) > 0 {
			return true
		}
	}
	return false
}

func pdfRefusal(err error) error {
	switch {
	case errors.Is(err, pdferrors.ErrPassword), errors.Is(err, pdferrors.ErrSecurity):
		return errPassword
	case strings.Contains(err.Error(), "unreachable"): // how PDFium ends when an allocation fails
		return errMemory
	}
	return errDamaged
}

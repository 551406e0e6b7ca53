package xlsx

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"math"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"

	"assay/eval"
	"assay/eval/text"
)

const (
	// maxDirectoryBytes bounds the archive's list of its parts, which archive/zip holds in memory.
	maxDirectoryBytes = 4 << 20
	// maxIndexBytes bounds the parts that are decoded whole: the lists of sheets and of styles.
	maxIndexBytes = 32 << 20
	// maxQuoted is how many characters of a name in a damaged workbook an error repeats.
	maxQuoted = 80
)

// archive is the ZIP file that holds a workbook's parts.
type archive struct {
	fileName string
	parts    map[string]*zip.File
	// unpacked is the size of all the parts.
	unpacked int64
}

func openArchive(file io.ReaderAt, size int64, fileName string) (archive, error) {
	a := archive{fileName: fileName, parts: map[string]*zip.File{}}
	directory := &budgetReader{ReaderAt: file, left: maxDirectoryBytes}
	reader, err := zip.NewReader(directory, size)
	if directory.left < 0 {
		return a, eval.Invalid("", "The file %s has too many parts to be a workbook. "+
			"Save it as an Excel workbook (.xlsx), CSV or JSON Lines.", fileName)
	}
	if directory.left = math.MaxInt64; err != nil {
		return a, a.damaged(text.Errorf("its end is missing"))
	}
	// A sheet is unpacked twice, so a faster inflater counts double.
	reader.RegisterDecompressor(zip.Deflate, flate.NewReader)
	// archive/zip fails a part that outgrows its declared size, so the declarations can be trusted.
	room := uint64(eval.MaxUnpackedBytes)
	for _, part := range reader.File {
		if part.UncompressedSize64 > room {
			return a, eval.Invalid("", "The file %s unpacks to more than %d GB, the limit for a set. Split it into several.",
				fileName, eval.MaxUnpackedBytes>>30)
		}
		room -= part.UncompressedSize64
		a.parts[partKey(part.Name)] = part
	}
	a.unpacked = eval.MaxUnpackedBytes - int64(room)
	return a, nil
}

// budgetReader is a file that fails once more than left bytes have been asked of it.
type budgetReader struct {
	io.ReaderAt
	left int64
}

func (r *budgetReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.left -= int64(len(p)); r.left < 0 {
		return 0, io.ErrShortBuffer
	}
	return r.ReaderAt.ReadAt(p, offset)
}

// contextReader is a reader that fails once its context has ended.
type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}

func partKey(name string) string {
	return strings.TrimPrefix(strings.ToLower(strings.ReplaceAll(name, `\`, "/")), "/")
}

// NotWorkbookError is the error for a ZIP file that holds something other than a workbook.
type NotWorkbookError struct {
	// Kind says what the file is, as in "a Word document".
	Kind text.Message
}

func (e NotWorkbookError) Error() string { return "not a workbook: " + e.Kind.String() }

// foreignKind says what an archive is if it is not a workbook, and otherwise nothing.
func (a archive) foreignKind() text.Message {
	switch {
	case a.parts["meta-inf/manifest.xml"] != nil:
		return text.New("an OpenDocument file")
	case a.parts["index/document.iwa"] != nil:
		return text.New("an Apple Numbers document")
	case a.parts["xl/workbook.bin"] != nil:
		return text.New("a binary workbook (.xlsb)")
	case a.parts["word/document.xml"] != nil:
		return text.New("a Word document")
	case a.parts["_rels/.rels"] == nil && a.parts["[content_types].xml"] == nil:
		return text.New("a ZIP archive")
	}
	return text.Message{}
}

// damaged explains an error that was met in the archive, unless it is not the file's fault.
func (a archive) damaged(err error) error {
	_, system := errors.AsType[*fs.PathError](err)
	if err == nil || system || eval.ProblemsIn(err) != nil ||
		errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	cause := text.Verbatim(eval.Shorten(err.Error(), 120))
	if ours, ok := err.(text.Worded); ok { //nolint:errorlint // a library's error around ours is quoted whole
		cause = ours.Words()
	}
	return eval.Invalid("", "The workbook %s is damaged or cut off (%s). Save or download it again.", a.fileName, cause)
}

// open returns a part and its size. Reading it to its end verifies its checksum.
func (a archive) open(name string) (io.ReadCloser, int64, error) {
	part := a.parts[partKey(name)]
	if part == nil {
		return nil, 0, a.damaged(text.Errorf("the part %q is missing", eval.Shorten(name, maxQuoted)))
	}
	content, err := part.Open()
	return content, int64(part.UncompressedSize64), a.damaged(err)
}

// decode reads a small part into value.
func (a archive) decode(name string, value any) error {
	content, size, err := a.open(name)
	if err != nil {
		return err
	}
	defer content.Close()
	if size > maxIndexBytes {
		return eval.Invalid("", "The workbook %s has more than %d MB of styles or sheet names. "+
			"Copy the table into a new workbook.", a.fileName, maxIndexBytes>>20)
	}
	if err := xml.NewDecoder(content).Decode(value); err != nil {
		return a.damaged(err)
	}
	_, err = io.Copy(io.Discard, content)
	return a.damaged(err)
}

// relation links one part to another.
type relation struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

type relations []relation

// relations returns the links of a part, or of the archive itself for "", with their targets as names of parts.
func (a archive) relations(name string) (relations, error) {
	folder, base := path.Split(name)
	var list struct {
		Relations relations `xml:"Relationship"`
	}
	err := a.decode(folder+"_rels/"+base+".rels", &list)
	for i, r := range list.Relations {
		if !strings.HasPrefix(r.Target, "/") {
			list.Relations[i].Target = path.Join(folder, r.Target)
		}
	}
	return list.Relations, err
}

// ofType returns the target of a type of link, or "". Strict OOXML differs only in what comes before the last slash.
func (list relations) ofType(name string) string {
	for _, r := range list {
		if path.Base(r.Type) == name {
			return r.Target
		}
	}
	return ""
}

package docfile

import (
	"archive/zip"
	"errors"
	"io"
	"math"
	"path"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"

	"assay/eval"
	"assay/eval/text"
)

// MaxFiles is the most files that one zip or one upload may hold, of any kind.
const MaxFiles = 20_000

// maxIndexBytes bounds what is read to list a zip, which would otherwise hold millions of names in memory.
const maxIndexBytes = 16 << 20

var (
	errZipPassword = text.Errorf("Its zip is protected by a password. Make the zip again without one.")
	errZipDamaged  = text.Errorf("Its zip is damaged, or packed in an unusual way. Make the zip again.")
	errLongIndex   = errors.New("the list of files is too long")
)

// IsZip reports whether a file's name is that of a zip.
func IsZip(name string) bool { return extension(name) == ".zip" }

// ListZip returns the files in a zip, named by their paths in it. Nothing is ever written to those paths.
func ListZip(content *io.SectionReader, name string) ([]File, error) {
	index := &limitedReaderAt{content, maxIndexBytes}
	archive, err := zip.NewReader(index, content.Size())
	if errors.Is(err, errLongIndex) || archive != nil && len(archive.File) > MaxFiles {
		return nil, eval.Invalid("", "“%s” holds more than %d files. Split it into several.", name, text.Count(MaxFiles))
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, eval.Invalid("", "“%s” is damaged, or is not a zip. Make it again.", name)
	}
	index.left = math.MaxInt64
	var files []File
	for _, entry := range archive.File {
		if name := entryName(entry.Name); entry.Mode().IsRegular() && !strings.HasSuffix(name, "/") {
			size := int64(min(entry.UncompressedSize64, MaxFileBytes+1))
			files = append(files, File{path.Clean("/" + name)[1:], size, func() (io.ReadCloser, error) { return unpack(entry) }})
		}
	}
	return files, nil
}

func unpack(entry *zip.File) (io.ReadCloser, error) {
	if encrypted := entry.Flags&1 != 0; encrypted {
		return nil, errZipPassword
	}
	packed, err := entry.Open()
	if err != nil {
		return nil, errZipDamaged
	}
	return unpacking{packed}, nil
}

// unpacking puts the errors of a file in a zip into words.
type unpacking struct{ io.ReadCloser }

func (u unpacking) Read(into []byte) (int, error) {
	n, err := u.ReadCloser.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errZipDamaged
	}
	return n, err
}

// hasCommonHan reports whether name has two bytes that are a common Chinese character in GBK.
// Names in Western code pages rarely have such a pair.
func hasCommonHan(name string) bool {
	for i := range len(name) - 1 {
		if name[i] >= 0xB0 && name[i] <= 0xF7 && name[i+1] >= 0xA1 {
			return true
		}
	}
	return false
}

// entryName decodes a name. Windows writes it in the code page of its own language, and does not say which that is.
func entryName(name string) string {
	if !utf8.ValidString(name) {
		decoded, _ := simplifiedchinese.GBK.NewDecoder().String(name) // these decoders replace what they cannot read
		if strings.ContainsRune(decoded, utf8.RuneError) || !hasCommonHan(name) {
			decoded, _ = charmap.CodePage850.NewDecoder().String(name)
		}
		name = decoded
	}
	return strings.ReplaceAll(name, `\`, "/")
}

type limitedReaderAt struct {
	io.ReaderAt
	left int64
}

func (l *limitedReaderAt) ReadAt(into []byte, offset int64) (int, error) {
	if l.left -= int64(len(into)); l.left < 0 {
		return 0, errLongIndex
	}
	return l.ReaderAt.ReadAt(into, offset)
}

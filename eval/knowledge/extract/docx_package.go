package extract

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"assay/eval/text"
)

// partBytes bounds a part of a Word file once it is unpacked.
const partBytes = 200 << 20

// element is any element of a Word file. Only local names are compared, which reads Strict files too.
type element struct {
	XMLName  xml.Name
	Attrs    []xml.Attr `xml:",any,attr"`
	Text     string     `xml:",chardata"`
	Children []element  `xml:",any"`
}

func (e element) name() string { return e.XMLName.Local }

func (e element) attr(name string) string {
	for _, attr := range e.Attrs {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// child follows a path of names. It returns an element with no name if there is none.
func (e element) child(names ...string) element {
	if len(names) == 0 {
		return e
	}
	for _, child := range e.Children {
		if child.name() == names[0] {
			return child.child(names[1:]...)
		}
	}
	return element{}
}

func (e element) has(names ...string) bool { return e.child(names...).name() != "" }

func (e element) value(names ...string) string { return e.child(names...).attr("val") }

// isOn reports whether a property such as bold is present and not switched off.
func (e element) isOn(names ...string) bool {
	value := e.value(names...)
	return e.has(names...) && value != "0" && value != "false" && value != "off"
}

// number returns 0 for what is no number.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

// wordPackage is the zip that a Word file is.
type wordPackage struct{ *zip.Reader }

func openPackage(content []byte) (wordPackage, error) {
	// Word keeps both its old format and an encrypted file in a compound file.
	if bytes.HasPrefix(content, []byte("\xd0\xcf\x11\xe0")) {
		if bytes.Contains(content, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) {
			return wordPackage{}, errPassword
		}
		return wordPackage{}, text.Errorf("It is in Word's old format. Open it in Word and save it as .docx.")
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return wordPackage{}, errDamaged
	}
	for _, file := range archive.File {
		if strings.HasSuffix(file.Name, ".xml") && file.UncompressedSize64 > partBytes {
			return wordPackage{}, errMemory
		}
	}
	return wordPackage{archive}, nil
}

// children visits the elements at a depth of a part one by one, so that a long document is never in memory whole.
func (p wordPackage) children(part string, depth int, visit func(element)) error {
	file, err := p.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder := xml.NewDecoder(transform.NewReader(io.LimitReader(file, partBytes), unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if err == io.EOF { //nolint:errorlint // the decoder returns it bare
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.EndElement:
			depth++
		case xml.StartElement:
			if depth > 0 {
				depth--
				continue
			}
			var e element
			if err := decoder.DecodeElement(&e, &token); err != nil {
				return err
			}
			visit(e)
		}
	}
}

// related returns the name of the part of a kind, such as "styles", that a part refers to. The package itself is "".
func (p wordPackage) related(part, kind string) (name string) {
	folder, file := path.Split(part)
	// Without relationships there is no such part.
	_ = p.children(folder+"_rels/"+file+".rels", 1, func(e element) {
		if target := e.attr("Target"); path.Base(e.attr("Type")) == kind && path.IsAbs(target) {
			name = target[1:]
		} else if path.Base(e.attr("Type")) == kind {
			name = path.Join(folder, target)
		}
	})
	return name
}

// optional visits the top elements of a related part, if there is one.
func (p wordPackage) optional(part, kind string, visit func(element)) error {
	if name := p.related(part, kind); name != "" {
		if err := p.children(name, 1, visit); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

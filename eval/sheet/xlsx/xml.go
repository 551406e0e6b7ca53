package xlsx

import (
	"encoding/xml"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"assay/eval"
	"assay/eval/text"
)

const maxDepth = 64

// elements walks a part's XML in bounded memory, by local names, so that no namespace or prefix matters.
type elements struct {
	decoder *xml.Decoder
	room    *io.LimitedReader
	depth   int
}

func newElements(r io.Reader) *elements {
	room := &io.LimitedReader{R: r}
	return &elements{decoder: xml.NewDecoder(room), room: room}
}

func errLongCell() error {
	return eval.Invalid("", "A cell is larger than %d MB, the limit for one row.", eval.MaxRowBytes>>20)
}

func (e *elements) token() (xml.Token, error) {
	e.room.N = eval.MaxRowBytes
	token, err := e.decoder.Token()
	switch token.(type) {
	case xml.StartElement:
		e.depth++
	case xml.EndElement:
		e.depth--
	}
	if e.room.N == 0 {
		return nil, errLongCell()
	}
	if e.depth > maxDepth {
		return nil, text.Errorf("its XML is nested too deeply")
	}
	return token, err
}

// next returns the next element of that name, at any depth, or io.EOF.
func (e *elements) next(name string) (xml.StartElement, error) {
	for {
		token, err := e.token()
		if start, ok := token.(xml.StartElement); err != nil || ok && start.Name.Local == name {
			return start, err
		}
	}
}

// children calls each for every child of the element that was just opened, and consumes that element.
// What each leaves unread of a child is skipped.
func (e *elements) children(each func(xml.StartElement) error) error {
	for depth := e.depth; e.depth >= depth; {
		token, err := e.token()
		if start, ok := token.(xml.StartElement); ok && e.depth == depth+1 {
			err = each(start)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// text consumes the element that was just opened and returns its text.
func (e *elements) text() (string, error) {
	var text strings.Builder
	for depth := e.depth; e.depth >= depth; {
		token, err := e.token()
		if err != nil {
			return "", err
		}
		if data, ok := token.(xml.CharData); ok {
			if text.Write(data); text.Len() > eval.MaxRowBytes {
				return "", errLongCell()
			}
		}
	}
	return text.String(), nil
}

// richText consumes a string that was just opened and joins its runs. Phonetic guides are not part of it.
func (e *elements) richText() (string, error) {
	var whole strings.Builder
	var run func(xml.StartElement) error
	run = func(child xml.StartElement) error {
		switch child.Name.Local {
		case "r":
			return e.children(run)
		case "t":
			text, err := e.text()
			if whole.WriteString(unescape(text)); whole.Len() > eval.MaxRowBytes {
				return errLongCell()
			}
			return err
		}
		return nil
	}
	err := e.children(run)
	return whole.String(), err
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// unescape decodes the _xHHHH_ with which a workbook spells what XML cannot hold.
func unescape(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		var units []uint16
		for len(text) >= len("_xHHHH_") && text[:2] == "_x" && text[6] == '_' {
			unit, err := strconv.ParseUint(text[2:6], 16, 16)
			if err != nil {
				break
			}
			units, text = append(units, uint16(unit)), text[7:]
		}
		if len(units) > 0 {
			out.WriteString(string(utf16.Decode(units)))
		} else {
			out.WriteByte(text[0])
			text = text[1:]
		}
	}
	return out.String()
}

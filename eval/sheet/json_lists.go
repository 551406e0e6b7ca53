package sheet

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"assay/eval"
	"assay/eval/text"
)

// This file finds the rows of a JSON file that is one object with a list inside, as in {"data": [{…}, {…}]}.

// objectList is a list of objects that may be the rows.
type objectList struct {
	path string
	// offset is where its opening bracket is in the file's text.
	offset   int64
	hasQuery bool
}

// outline is what the file's one object holds.
type outline struct {
	decoder *boundedDecoder
	opts    Options
	lists   []objectList
	// hasQuery says that the object has a query of its own, and so may be a row itself.
	hasQuery bool
	// hasLog says that it has a conversation of its own, which makes it the row unless a list has queries.
	hasLog bool
}

// openJSON settles where a JSON file's rows are, and returns the first of them.
func (t *Table) openJSON(ctx context.Context, content textFile) (firstRows, error) {
	file := jsonFile{textFile: content}
	found, err := file.findLists(ctx)
	if err == nil && len(found.lists) > 0 {
		file.list, err = t.chooseList(found)
	}
	if err != nil {
		return firstRows{}, err
	}
	file.bare = file.findBareLists(ctx)
	t.source = file
	return readFirstRows(ctx, file, 0), nil
}

// chooseList returns the list that holds the rows, or nil if the object itself is the row.
func (t *Table) chooseList(found outline) (*objectList, error) {
	likely := slices.DeleteFunc(slices.Clone(found.lists), func(list objectList) bool { return !list.hasQuery })
	if len(likely) == 0 && (found.hasQuery || found.hasLog) && t.opts.RowsKey == "" {
		return nil, nil
	}
	paths := listPaths(found.lists)
	if t.RowsKeys = paths; found.hasQuery || len(likely) == 0 {
		t.RowsKeys = append(t.RowsKeys, None)
	}
	switch key := t.opts.RowsKey; {
	case key == None:
		return nil, nil
	case slices.Contains(paths, key):
		likely = found.lists[slices.Index(paths, key):][:1]
	case key != "":
		return nil, eval.Invalid("rows_key", "The file %s has no list of objects under %q. Its lists are under %s.",
			t.name, key, quoted(paths))
	case found.hasQuery:
		return nil, eval.Invalid("rows_key", "The file %s could be one row, or its rows could be under %s. "+
			`Say which: rows_key takes that key, or "-" for one row.`, t.name, quoted(listPaths(likely)))
	case len(likely) == 0:
		likely = found.lists
	}
	if len(likely) > 1 {
		return nil, eval.Invalid("rows_key", "More than one list in %s could be the rows. Say which key they are under: %s.",
			t.name, quoted(listPaths(likely)))
	}
	if t.RowsKey = likely[0].path; t.opts.RowsKey == "" {
		t.notes = append(t.notes, text.New("The rows are those under the key %q.", t.RowsKey))
	}
	return &likely[0], nil
}

func listPaths(lists []objectList) (paths []string) {
	for _, list := range lists {
		paths = append(paths, list.path)
	}
	return paths
}

// findLists outlines a file that is one JSON object. Of any other it returns nothing, having read one row at most.
func (f jsonFile) findLists(ctx context.Context) (outline, error) {
	o := outline{decoder: newBoundedDecoder(f.reader(ctx)), opts: f.opts}
	if first, _ := o.decoder.Token(); first != json.Delim('{') {
		return outline{}, nil
	}
	err := o.walkObject("", maxFieldDepth)
	// Only rows under a key make an object this long. A shorter one's fault is explained when it is read as a row.
	if err != nil && o.decoder.InputOffset() > eval.MaxRowBytes {
		return outline{}, cmp.Or(ctx.Err(), eval.Invalid("", "The file %s is not valid JSON: %v. Save it again.", f.name, err))
	}
	if _, after := o.decoder.Token(); err != nil || !errors.Is(after, io.EOF) {
		return outline{}, ctx.Err()
	}
	return o, nil
}

// walkObject goes through an object whose opening brace has been read. Below a depth it notes nothing.
func (o *outline) walkObject(prefix string, depth int) error {
	for o.decoder.More() {
		key, err := o.decoder.Token()
		if err != nil {
			return err
		}
		path, lists := prefix+fmt.Sprint(key), len(o.lists)
		opening, err := o.decoder.Token()
		switch {
		case err != nil:
		case opening == json.Delim('{') && depth > 1:
			err = o.walkObject(path+".", depth-1)
		case opening == json.Delim('{'):
			err = o.skipRest()
		case opening == json.Delim('['):
			err = o.walkList(path)
		}
		if err != nil {
			return err
		}
		o.hasQuery = o.hasQuery || len(o.lists) == lists && namesRole(path, query, o.opts)
	}
	_, err := o.decoder.Token()
	return err
}

// walkList goes through a list whose opening bracket has been read, and notes it if it starts with an object.
func (o *outline) walkList(path string) error {
	list := objectList{path: path, offset: o.decoder.InputOffset() - 1}
	if o.decoder.More() {
		first, err := o.decoder.value()
		if err != nil {
			return err
		}
		if namesLog(path) && o.opts.Roles.Query == "" || namesRole(path, query, o.opts) {
			o.hasLog = o.hasLog || eval.NamesSpeakers("["+string(first)+"]") || gjson.GetBytes(first, "role").Exists()
		}
		if row := gjson.ParseBytes(first); row.IsObject() && len(o.lists) < maxFields {
			_, list.hasQuery = fieldAt(row, o.opts.Roles.Query)
			for key, value := range row.ForEach {
				list.hasQuery = list.hasQuery || namesRole(key.Str, query, o.opts) || namesLog(key.Str) && value.IsArray()
			}
			o.lists = append(o.lists, list)
		}
	}
	for o.decoder.More() {
		if _, err := o.decoder.value(); err != nil {
			return err
		}
	}
	_, err := o.decoder.Token()
	return err
}

// skipRest passes over an object whose opening brace has been read.
func (o *outline) skipRest() error {
	for o.decoder.More() {
		if _, err := o.decoder.Token(); err != nil {
			return err
		}
		if _, err := o.decoder.value(); err != nil {
			return err
		}
	}
	_, err := o.decoder.Token()
	return err
}

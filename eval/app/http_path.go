package app

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"assay/eval"
)

// path is a place in a JSON reply, in gjson's syntax.
type path string

// parsePath also takes the spellings that people know from JavaScript, jq and JSONPath: a[0].b, a[].b and $.a[*].b.
func parsePath(text string) path {
	text = strings.TrimSpace(text)
	if text == "$" || text == "." {
		return "@this"
	}
	text = strings.TrimPrefix(strings.TrimPrefix(strings.Replace(text, "$[", "[", 1), "$."), ".")
	parts := strings.Split(text, "[")
	for i, part := range parts[1:] {
		switch index, rest, _ := strings.Cut(part, "]"); {
		case (index == "" || index == "*") && rest == "":
			parts[i+1] = ""
		case index == "" || index == "*":
			parts[i+1] = ".#" + rest
		case index == "-1":
			parts[i+1] = ".@reverse.0" + rest
		case strings.Trim(index, "0123456789") == "":
			parts[i+1] = "." + index + rest
		default:
			parts[i+1] = "[" + part
		}
	}
	return path(strings.TrimPrefix(strings.Join(parts, ""), "."))
}

// parent returns the path without its last key. It is empty for a key at the top of a reply.
func (p path) parent() path { return p[:max(0, strings.LastIndexByte(string(p), '.'))] }

func (p path) lastKey() string { return string(p[strings.LastIndexByte(string(p), '.')+1:]) }

// in returns what the path matches. An empty path matches the whole document.
func (p path) in(document gjson.Result) gjson.Result {
	if p == "" {
		return document
	}
	return document.Get(string(p))
}

// find returns what the path matches. A null matches nothing, and so does a key that no item of a list has.
func (p path) find(document gjson.Result) (gjson.Result, bool) {
	if p == "" {
		return gjson.Result{}, false
	}
	value := document.Get(string(p))
	if last := strings.LastIndex(string(p), "#."); last >= 0 && value.IsArray() && len(leaves(value)) == 0 {
		items := document
		if last > 0 {
			items = document.Get(string(p[:last-1]))
		}
		return value, len(leaves(items)) == 0
	}
	return value, value.Type != gjson.Null
}

// existsIn reports whether a document has the path, if only with null or an empty list there. A path that goes through
// a list exists only if some item has the rest of it.
func (p path) existsIn(document gjson.Result) bool {
	values := []gjson.Result{p.in(document)}
	for range strings.Count(string(p), "#.") + strings.Count(string(p), ")#") - strings.Count(string(p), ")#.") {
		var items []gjson.Result
		for _, list := range values {
			items = append(items, list.Array()...)
		}
		values = items
	}
	return slices.ContainsFunc(values, gjson.Result.Exists)
}

// after is like in, but of a list of messages it takes only those after the one in which the user asks query. An agent
// may send back the whole conversation, with what it did in earlier turns. An empty query leaves nothing out.
func (p path) after(query string, document gjson.Result) gjson.Result {
	list, rest, _ := strings.Cut(string(p), "#")
	if query == "" || rest == "" {
		return p.in(document)
	}
	items := path(strings.TrimSuffix(list, ".")).in(document).Array()
	var since []string
	for _, item := range items[lastAsking(items, query)+1:] {
		since = append(since, item.Raw)
	}
	return gjson.Get("["+strings.Join(since, ",")+"]", "#"+rest)
}

// lastAsking returns the index of the user's last message that is the query or, as a template may have put words
// around it, of the last that holds it. It returns -1 if there is none.
func lastAsking(items []gjson.Result, query string) int {
	holding := -1
	for i, item := range slices.Backward(items) {
		log, _ := eval.ParseMessages("[" + item.Raw + "]") // an item that is no message asks nothing
		switch {
		case len(log) != 1 || log[0].Role != eval.RoleUser:
		case strings.TrimSpace(log[0].Content) == query:
			return i
		case holding < 0 && strings.Contains(log[0].Content, query):
			holding = i
		}
	}
	return holding
}

// leaves flattens lists, however deep, and leaves out nulls.
func leaves(value gjson.Result) []gjson.Result {
	if value.Type == gjson.Null {
		return nil
	}
	if !value.IsArray() {
		return []gjson.Result{value}
	}
	var found []gjson.Result
	for _, item := range value.Array() {
		found = append(found, leaves(item)...)
	}
	return found
}

// text returns what the path matches as an answer. Text from several items is joined; an object stays JSON.
func (p path) text(document gjson.Result) (string, bool) {
	value, found := p.find(document)
	if !found || !value.IsArray() || !strings.Contains(string(p), "#") {
		return value.String(), found
	}
	var joined strings.Builder
	for _, leaf := range leaves(value) {
		joined.WriteString(leaf.String())
	}
	return joined.String(), true
}

// passages returns what the path matches, read as a set's cell would be. A null or a missing key means none.
// passagesLackText reports a list of items of which none has the path's last key.
func (p path) passages(document gjson.Result) (passages []string, passagesLackText bool) {
	value, found := p.find(document)
	if !found {
		return nil, value.IsArray()
	}
	if value.Type == gjson.String {
		return eval.ParsePassages(value.Str), false
	}
	var items []string
	for _, leaf := range leaves(value) {
		// Some services send {} or false where others send null.
		if empty := leaf.IsObject() && len(leaf.Map()) == 0; !empty && !leaf.IsBool() {
			items = append(items, leaf.Raw)
		}
	}
	return eval.ParsePassages("[" + strings.Join(items, ",") + "]"), false
}

// tokens returns the counts in the object that the path matches, under any of their usual names.
func (p path) tokens(document gjson.Result) (input, output int64, found bool) {
	usage, _ := p.find(document)
	for _, names := range [][2]string{
		{"prompt_tokens", "completion_tokens"}, {"input_tokens", "output_tokens"}, {"promptTokens", "completionTokens"},
		{"inputTokens", "outputTokens"}, {"promptTokenCount", "candidatesTokenCount"}, {"prompt_eval_count", "eval_count"},
	} {
		if in, out := usage.Get(names[0]), usage.Get(names[1]); in.Exists() && out.Exists() {
			// Some services count reasoning in the total alone.
			total := cmp.Or(usage.Get("total_tokens").Int(), usage.Get("totalTokens").Int(), usage.Get("totalTokenCount").Int())
			return in.Int(), max(out.Int(), total-in.Int()), true
		}
	}
	return 0, 0, usage.Exists()
}

package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	templparser "github.com/a-h/templ/parser/v2"
	"github.com/a-h/templ/parser/v2/visitor"
)

// sourceFiles lists Assay's own files with an extension, without tests.
func sourceFiles(t *testing.T, extension string) (names []string) {
	for _, layer := range layers {
		err := fs.WalkDir(os.DirFS("../.."), layer, func(name string, _ fs.DirEntry, err error) error {
			if path.Ext(name) == extension && !strings.HasSuffix(name, "_test.go") {
				names = append(names, filepath.Join("../..", name))
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return names
}

// messageMaker says where a function takes its formats, and how many arguments it adds to those that follow them.
type messageMaker struct{ first, formats, implied int }

// A function that passes its own format on to one of these must be listed too.
var messageMakers = map[string]messageMaker{
	"text.New": {0, 1, 0}, "text.T": {1, 1, 0}, "text.Errorf": {0, 1, 0}, "text.Plural": {1, 2, 1},
	"kit.Markup": {0, 1, 0}, "eval.Invalid": {1, 1, 0}, "problems.Add": {1, 1, 0},
	"r.flash": {0, 1, 0}, "r.flashAs": {1, 1, 0}, "call.NewCause": {0, 1, 1}, "score.finding": {1, 1, 0}, "w.fail": {2, 1, 0},
}

// calledName gives "problems.Add" for c.problems.Add, and "kit.Markup" for Markup inside the package kit.
func calledName(call *ast.CallExpr, file *ast.File) string {
	switch called := call.Fun.(type) {
	case *ast.Ident:
		return file.Name.Name + "." + called.Name
	case *ast.SelectorExpr:
		owner := called.X
		if inner, ok := owner.(*ast.SelectorExpr); ok {
			owner = inner.Sel
		}
		if name, ok := owner.(*ast.Ident); ok {
			return strings.ToLower(name.Name) + "." + called.Sel.Name
		}
	}
	return ""
}

func literal(expr ast.Expr) (string, bool) {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		value, err := strconv.Unquote(expr.Value)
		return value, err == nil
	case *ast.BinaryExpr:
		first, ok := literal(expr.X)
		second, also := literal(expr.Y)
		return first + second, ok && also
	}
	return "", false
}

var verb = regexp.MustCompile(`%([+#0-9.]*)(?:\[(\d+)\])?(.|$)`)

// usedVerb is a verb with its flags, such as ".2f", and the number of the argument that it takes.
type usedVerb struct {
	argument int
	verb     string
}

func verbsOf(format string) map[usedVerb]bool {
	used, next := map[usedVerb]bool{}, 1
	for _, match := range verb.FindAllStringSubmatch(format, -1) {
		if match[3] == "%" {
			continue
		}
		if match[2] != "" {
			next = must(strconv.Atoi(match[2]))
		}
		used[usedVerb{next, match[1] + match[3]}] = true
		next++
	}
	return used
}

// argumentsUsed returns the number of the last argument that a format takes, or -1 if it has an unknown verb.
func argumentsUsed(format string) (last int) {
	for used := range verbsOf(format) {
		if !strings.ContainsAny(used.verb, "sqdvwfg") {
			return -1
		}
		last = max(last, used.argument)
	}
	return last
}

// messageUse is one format in the source, with the number of arguments that it is given.
type messageUse struct {
	at             token.Position
	format         string
	isLiteral      bool
	given, implied int
}

func messageUses(t *testing.T) (uses []messageUse) {
	files := token.NewFileSet()
	for _, name := range sourceFiles(t, ".go") {
		file := must(parser.ParseFile(files, name, nil, parser.SkipObjectResolution))
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			maker, ok := messageMakers[calledName(call, file)]
			if !ok {
				continue
			}
			for _, expr := range call.Args[maker.first:][:maker.formats] {
				use := messageUse{at: files.Position(expr.Pos()), implied: maker.implied}
				use.given = len(call.Args) - maker.first - maker.formats + maker.implied
				// A maker that passes its own format on is no use of a message.
				if use.format, use.isLiteral = literal(expr); use.isLiteral || !call.Ellipsis.IsValid() {
					uses = append(uses, use)
				}
			}
		}
	}
	return uses
}

func TestEveryMessageIsALiteralThatFitsItsArguments(t *testing.T) {
	uses := messageUses(t)
	for _, use := range uses {
		if !use.isLiteral {
			t.Errorf("%s: a translation cannot be found for a format that is not a literal", use.at)
		} else if used := argumentsUsed(use.format); used != use.given && (used != 0 || use.given != use.implied) {
			t.Errorf("%s: %q does not fit %d arguments", use.at, use.format, use.given)
		}
	}
	if len(uses) < 1000 {
		t.Errorf("only %d messages were found", len(uses))
	}
}

func TestPagesHaveNoWordsOutsideMessages(t *testing.T) {
	word := regexp.MustCompile(`(^|[^&\w])[A-Za-z]{2,}`)
	for _, name := range sourceFiles(t, ".templ") {
		check := func(words string) error {
			if word.MatchString(strings.ReplaceAll(words, "Assay", "")) {
				t.Errorf("%s: %q is not a message", name, words)
			}
			return nil
		}
		walk := visitor.New()
		walkElement := walk.Element
		walk.Element = func(element *templparser.Element) error {
			if slices.Contains([]string{"code", "kbd", "pre"}, element.Name) {
				return nil
			}
			return walkElement(element)
		}
		walk.Text = func(node *templparser.Text) error { return check(node.Value) }
		walk.ConstantAttribute = func(attribute *templparser.ConstantAttribute) error {
			if slices.Contains([]string{"title", "alt", "aria-label", "data-confirm"}, attribute.Key.String()) {
				return check(attribute.Value)
			}
			return nil
		}
		if err := must(templparser.Parse(name)).Visit(walk); err != nil {
			t.Fatal(err)
		}
	}
}

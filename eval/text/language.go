package text

import (
	"context"
	"embed"
	"io"
	"path"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// files holds one file for each language but English, named after its tag.
//
//go:embed languages/*.json
var files embed.FS

// Language is one that Assay can speak.
type Language struct {
	// Tag is such as "zh". Name is the language's own word for itself, and EnglishName the one that models are told.
	Tag, Name, EnglishName string

	printer *message.Printer
	// catalog reads the file at its first call, so that a language which nobody asks for takes no memory.
	catalog func() *catalog
}

// English is the language in which messages are written. It has no file.
var English = &Language{
	Tag: "en", Name: "English", EnglishName: "English", printer: message.NewPrinter(language.English),
	catalog: sync.OnceValue(func() *catalog { return &catalog{timeLayout: "2 Jan 2006, 15:04 UTC"} }),
}

// Languages lists English, and then each language that has a file.
var Languages = sync.OnceValue(func() []*Language {
	all := []*Language{English}
	entries, _ := files.ReadDir("languages") // the compiler has seen to it that the files are there
	for _, entry := range entries {
		all = append(all, NewLanguage(strings.TrimSuffix(entry.Name(), ".json"), func() io.Reader {
			file, _ := files.Open(path.Join("languages", entry.Name()))
			return file
		}))
	}
	return all
})

// headBytes is enough of a language's file to hold its names, which come first.
const headBytes = 512

// NewLanguage returns the language whose file open gives. For now, only the file's names are read.
func NewLanguage(tag string, open func() io.Reader) *Language {
	head, _ := io.ReadAll(io.LimitReader(open(), headBytes))
	parsed := language.Make(tag)
	return &Language{
		Tag: tag, Name: gjson.GetBytes(head, "name").Str, EnglishName: gjson.GetBytes(head, "english_name").Str,
		printer: message.NewPrinter(parsed),
		catalog: sync.OnceValue(func() *catalog { return readCatalog(parsed, open()) }),
	}
}

// FindLanguage returns the language with a tag, or else the one of which the tag is a variety, as zh-CN is of zh.
// The empty tag stands for English. If there is no such language, it returns English and an error that lists them.
func FindLanguage(tag string) (*Language, error) {
	if tag == "" {
		return English, nil
	}
	if found := closest(tag); found != nil {
		return found, nil
	}
	var tags []string
	for _, l := range Languages() {
		tags = append(tags, l.Tag)
	}
	return English, Errorf("There is no language “%s”. Choose from: %s.", tag, Commas(tags))
}

// LanguageOrEnglish is FindLanguage for a stored tag, whose file a later release may have dropped.
func LanguageOrEnglish(tag string) *Language {
	found, _ := FindLanguage(tag)
	return found
}

func closest(tag string) *Language {
	for tag = strings.ReplaceAll(tag, "_", "-"); tag != ""; tag = tag[:max(0, strings.LastIndex(tag, "-"))] {
		for _, l := range Languages() {
			if strings.EqualFold(l.Tag, tag) {
				return l
			}
		}
	}
	return nil
}

// Preferred returns the language that an Accept-Language header ranks highest, or English if it names none.
func Preferred(header string) *Language {
	tags, _, _ := language.ParseAcceptLanguage(header)
	for _, tag := range tags {
		if found := closest(tag.String()); found != nil {
			return found
		}
	}
	return English
}

// Stored returns the tag as specs and tables hold it. English is "", as in every record from before there was a choice.
func (l *Language) Stored() string {
	if l == English {
		return ""
	}
	return l.Tag
}

type languageKey struct{}

// WithLanguage returns a context in which messages are put into a language.
func WithLanguage(ctx context.Context, l *Language) context.Context {
	return context.WithValue(ctx, languageKey{}, l)
}

// LanguageOf returns the language of a context, which is English unless WithLanguage gave it another.
func LanguageOf(ctx context.Context) *Language {
	if l, ok := ctx.Value(languageKey{}).(*Language); ok {
		return l
	}
	return English
}

// T is New and In at once, for a message that is shown where it is written.
func T(ctx context.Context, format string, args ...any) string {
	if len(args) == 0 {
		return LanguageOf(ctx).sprintf(format, nil)
	}
	return New(format, args...).In(ctx)
}

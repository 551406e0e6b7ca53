package score

import (
	"slices"

	"assay/eval/score/similarity"
	"assay/eval/text"
)

// Op is one kind of rule.
type Op struct {
	Op    string
	Label text.Message
	Help  text.Message
	// Fields are the keys of eval.Rule that it takes, beside op, not and weight.
	Fields []string
	// Units are the choices for the key unit. The first is the default.
	Units []string
	// Graded says that it scores anywhere from 0 to 1, unless it is given a threshold.
	Graded bool

	build builder
}

// Takes reports whether the op has a use for a key of eval.Rule.
func (o Op) Takes(key string) bool { return slices.Contains(o.Fields, key) }

// FindOp returns the op of that name.
func FindOp(name string) (Op, bool) {
	for _, op := range Ops {
		if op.Op == name {
			return op, true
		}
	}
	return Op{}, false
}

// UsualOp is the op of a rule that the wizard adds.
const UsualOp = "contains_word"

// Picks are the choices for the number rule's pick. The first is the default.
var Picks = []string{"answer", "first", "last", "any"}

var (
	textFields  = []string{"value", "match_case", "match_space", "match_unicode"}
	listFields  = []string{"values", "value", "match_case", "match_space", "match_unicode"}
	wordFields  = []string{"value", "threshold", "match_case", "match_unicode"}
	casedFields = []string{"value", "threshold", "ignore_case", "match_unicode"}
)

// Ops lists every kind of rule, in the order in which to offer them.
var Ops = []Op{
	{
		Op: "equals", Label: text.New("Equals"),
		Help:   text.New("The whole output is the value."),
		Fields: textFields, build: matchEquals.rule,
	},
	{
		Op: "contains_word", Label: text.New("Contains the words"),
		Help:   text.New("The value appears in the output as whole words."),
		Fields: textFields, build: matchWord.rule,
	},
	{
		Op: "contains", Label: text.New("Contains"),
		Help:   text.New("The value appears in the output, even inside a word."),
		Fields: textFields, build: matchContains.rule,
	},
	{
		Op: "contains_any", Label: text.New("Contains any of"),
		Help:   text.New("At least one of the values appears in the output."),
		Fields: listFields, build: listRule(false),
	},
	{
		Op: "contains_all", Label: text.New("Contains all of"),
		Help:   text.New("Every one of the values appears in the output."),
		Fields: listFields, build: listRule(true),
	},
	{
		Op: "starts_with", Label: text.New("Starts with"),
		Help:   text.New("The output begins with the value."),
		Fields: textFields, build: matchStart.rule,
	},
	{
		Op: "ends_with", Label: text.New("Ends with"),
		Help:   text.New("The output ends with the value."),
		Fields: textFields, build: matchEnd.rule,
	},
	{
		Op: "regex", Label: text.New("Matches a pattern"),
		Help:   text.New("A regular expression matches somewhere in the output."),
		Fields: []string{"value", "ignore_case", "match_space"}, build: regexRule,
	},
	{
		Op: "length", Label: text.New("Length"),
		Help:   text.New("The output's length is within the limits."),
		Fields: []string{"min", "max", "unit"}, Units: []string{"characters", "words"}, build: lengthRule,
	},
	{
		Op: "number", Label: text.New("Number"),
		Help:   text.New("The number in the output is the value, give or take the tolerance."),
		Fields: []string{"value", "tolerance", "unit", "pick"}, Units: []string{"absolute", "percent"}, build: numberRule,
	},
	{
		Op: "choice", Label: text.New("Multiple choice"),
		Help:   text.New("The letters that the output finally chooses are the value’s."),
		Fields: []string{"value"}, build: choiceRule,
	},
	{
		Op: "json", Label: text.New("Valid JSON"),
		Help:   text.New("The whole output is JSON, and fits the schema if there is one."),
		Fields: []string{"schema"}, build: jsonRule,
	},
	{
		Op: "json_equals", Label: text.New("Equals as JSON"),
		Help:   text.New("The output’s JSON has the value’s content, with keys in any order."),
		Fields: textFields, build: jsonEqualsRule,
	},
	{
		Op: "json_field", Label: text.New("JSON field"),
		Help:   text.New("The output's JSON has the field, equal to the value if there is one."),
		Fields: append([]string{"path"}, textFields...), build: jsonFieldRule,
	},
	{
		Op: "latency", Label: text.New("Latency"),
		Help:   text.New("The application answered within the limits."),
		Fields: []string{"min", "max", "unit"}, Units: []string{"ms", "seconds"}, build: latencyRule,
	},
	{
		Op: "edit_similarity", Label: text.New("Edit similarity"),
		Help:   text.New("How few characters must change to reach the value."),
		Fields: append([]string{"value", "threshold"}, textFields[1:]...), Graded: true, build: gradedRule(similarity.Edit, quadratic),
	},
	{
		Op: "token_f1", Label: text.New("Word overlap (F1)"),
		Help:   text.New("How many words the output and the value share, in any order."),
		Fields: wordFields, Graded: true, build: gradedRule(atOnce(similarity.TokenF1), linear),
	},
	{
		Op: "rouge_l", Label: text.New("ROUGE-L"),
		Help:   text.New("How many words the output and the value share, in the same order."),
		Fields: wordFields, Graded: true, build: gradedRule(similarity.RougeL, quadratic),
	},
	{
		Op: "bleu", Label: text.New("BLEU"),
		Help:   text.New("How many of the output's runs of one to four words are in the value."),
		Fields: casedFields, Graded: true, build: gradedRule(atOnce(similarity.BLEU), linear),
	},
	{
		Op: "chrf", Label: text.New("chrF"),
		Help:   text.New("How many runs of one to six characters the output and the value share."),
		Fields: casedFields, Graded: true, build: gradedRule(atOnce(similarity.ChrF), linear),
	},
}

package eval

import (
	"math/rand/v2"
	"slices"
	"strings"

	"assay/eval/text"
)

// The limits of a ThemeSearch.
const (
	MaxThemes    = 8
	MaxThemeName = 60
	MaxThemeRows = 5000
)

// OtherName is the name under which the failures that fit no theme are listed.
const OtherName = "other"

// Theme is one way in which outputs fail, as a model or a person has put it.
type Theme struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// ThemeNumber counts a search's themes from 1. Rows hold it, not the name, so that a theme can be renamed at any time.
type ThemeNumber int

// The numbers that are no theme's.
const (
	NoTheme    ThemeNumber = 0
	OtherTheme ThemeNumber = -1
)

// Themes are those of one search.
type Themes []Theme

// Numbers lists every choice that a row has, with OtherTheme last. It is empty until the themes have been named.
func (ts Themes) Numbers() (numbers []ThemeNumber) {
	if len(ts) == 0 {
		return nil
	}
	for i := range ts {
		numbers = append(numbers, ThemeNumber(i+1))
	}
	return append(numbers, OtherTheme)
}

// Of returns the theme with a number. For NoTheme it is zero.
func (ts Themes) Of(n ThemeNumber) Theme {
	switch n {
	case NoTheme:
		return Theme{}
	case OtherTheme:
		return Theme{Name: OtherName}
	}
	return ts[n-1]
}

// Names lists the names of Numbers.
func (ts Themes) Names() (names []string) {
	for _, n := range ts.Numbers() {
		names = append(names, ts.Of(n).Name)
	}
	return names
}

// Find returns the number of the theme with a name, in any case, or NoTheme.
func (ts Themes) Find(name string) ThemeNumber {
	if name = ThemeName(name); strings.EqualFold(name, OtherName) {
		return OtherTheme
	}
	return ThemeNumber(1 + slices.IndexFunc(ts, func(t Theme) bool { return strings.EqualFold(t.Name, name) }))
}

// ThemeName puts a name on one line, with single spaces.
func ThemeName(written string) string { return strings.Join(strings.Fields(written), " ") }

// ThemeSearch is a model's reading of one variant's failures: it names themes, then gives each row one.
type ThemeSearch struct {
	ID, WorkspaceID, TaskID int64
	Variant                 int
	// Model and Cap are those of the latest start, and Starts counts the starts. Usage is that of them all.
	Model  Model
	Cap    Cap
	Starts int
	Usage  Usage
	// Status is Running, Suspended, Failed or Succeeded. Cause says why it stopped, unless a person stopped it.
	Status Status
	Cause  text.Message
	Themes Themes
	// Rows has the failures that were chosen to be read, by rising position.
	Rows []ThemedRow
}

// ThemedRow is one failure in a ThemeSearch.
type ThemedRow struct {
	// Repeat is the row's worst, which the model reads.
	Position, Repeat int
	// Given is the model's choice and Corrected a person's. Error says why the model made none.
	Given, Corrected ThemeNumber
	Error            text.Message
}

// Theme returns a person's choice, or else the model's.
func (r ThemedRow) Theme() ThemeNumber {
	if r.Corrected != NoTheme {
		return r.Corrected
	}
	return r.Given
}

// Row returns the row at a position, if it is one of the search's.
func (s ThemeSearch) Row(position int) (ThemedRow, bool) {
	i, found := slices.BinarySearchFunc(s.Rows, position, func(r ThemedRow, position int) int { return r.Position - position })
	if !found {
		return ThemedRow{}, false
	}
	return s.Rows[i], true
}

// Slices returns a slice for each of the Numbers, even if it has no rows.
func (s ThemeSearch) Slices() (list []Slice) {
	groups := Groups[ThemeNumber]{}
	for _, row := range s.Rows {
		groups.Add(row.Theme(), row.Position)
	}
	for _, n := range s.Themes.Numbers() {
		list = append(list, Slice{Trait: TraitTheme, Value: s.Themes.Of(n).Name, Positions: groups[n]})
	}
	return list
}

// ThemeSearches are those of a task: at most one for each variant.
type ThemeSearches []ThemeSearch

// Of returns a variant's search. Its ID is 0 if the variant has none.
func (all ThemeSearches) Of(variant int) ThemeSearch {
	if i := slices.IndexFunc(all, func(s ThemeSearch) bool { return s.Variant == variant }); i >= 0 {
		return all[i]
	}
	return ThemeSearch{Variant: variant}
}

// ReadingOrder returns the positions of a task's rows in the order in which a search reads the failures among them.
// It is random but always the same, so the first failures are a fair sample, and a later start extends it.
func ReadingOrder(rows int) []int { return rand.New(rand.NewPCG(1, 2)).Perm(rows) }

package store

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"assay/eval/knowledge"
)

// FTS5 scores every passage that matches, so common words would have it score them all.
// In a large index, a search therefore scores only the passages that hold one of the query's rarer terms.
const (
	// candidateBudget is about how many passages a search scores.
	candidateBudget = 3000
	// maxQueryTerms is how many distinct terms of a query are looked at.
	maxQueryTerms = 1000
	// scoringBudget is about how many occurrences of them are read. The commonest terms, which weigh least, give way.
	scoringBudget = 60_000
)

// Search ranks passages by BM25 and returns the positions of the best k. Of two that tie, the earlier comes first.
func (x *Index) Search(ctx context.Context, query string, k int) (_ []int, err error) {
	defer func() { err = x.explainIfPurged(ctx, err) }()
	terms := quotedTerms(query)
	scored, candidates := anyOf(terms), ""
	if x.passages > candidateBudget {
		if scored, candidates, err = x.narrow(ctx, terms); err != nil {
			return nil, err
		}
	}
	if scored == "" {
		return nil, nil
	}
	table := indexTable(x.version)
	// The + before rowid keeps SQLite from running the search anew for each candidate.
	return all(ctx, x.w.db.read, value[int], `SELECT rowid FROM `+table+`(?1)
		WHERE ?2 = '' OR +rowid IN (SELECT rowid FROM `+table+`(?2))
		ORDER BY bm25(`+table+`), rowid LIMIT ?3`, scored, candidates, k)
}

// quotedTerms returns a query's distinct terms as FTS5 strings, so that none can be read as an operator.
func quotedTerms(query string) []string {
	var terms []string
	for _, term := range knowledge.Terms(query) {
		if term = `"` + term + `"`; len(terms) < maxQueryTerms && !slices.Contains(terms, term) {
			terms = append(terms, term)
		}
	}
	return terms
}

func anyOf(terms []string) string { return strings.Join(terms, " OR ") }

// narrow returns the expression that scores passages, and the one that picks them, or "" if that is the same.
func (x *Index) narrow(ctx context.Context, terms []string) (scored, candidates string, err error) {
	frequency, err := x.count(ctx, terms)
	if err != nil {
		return "", "", err
	}
	terms = slices.DeleteFunc(terms, func(term string) bool { return frequency[term] == 0 })
	slices.SortStableFunc(terms, func(a, b string) int { return cmp.Compare(frequency[a], frequency[b]) })
	// BM25 gives no weight to a term that most passages hold. Any two such terms share a passage.
	weightless := func(term string) bool { return frequency[term] > x.passages/2 }
	if len(terms) > 0 && weightless(terms[0]) {
		return strings.Join(terms[:min(len(terms), 2)], " AND "), "", nil
	}
	terms = slices.DeleteFunc(terms, weightless)
	terms = within(scoringBudget, terms, frequency)
	if rarest := within(candidateBudget, terms, frequency); len(rarest) < len(terms) {
		candidates = anyOf(rarest)
	}
	return anyOf(terms), candidates, nil
}

// within returns the first terms whose frequencies add up to no more than budget. It goes past the budget
// for a second term, or where the first ones occur too seldom to fill a ranking.
func within(budget int, terms []string, frequency map[string]int) []string {
	total := 0
	for i, term := range terms {
		if i >= 2 && total >= knowledge.FusionDepth && total+frequency[term] > budget {
			return terms[:i]
		}
		total += frequency[term]
	}
	return terms
}

// termKey names a term of one version, in which its count never changes.
type termKey struct {
	version int64
	term    string
}

// count returns in how many passages each term occurs. It stops counting once that is more than half of them.
func (x *Index) count(ctx context.Context, terms []string) (map[string]int, error) {
	frequency := make(map[string]int, len(terms))
	cached := x.w.db.caches.frequencies
	var unknown []string
	for _, term := range terms {
		entry, known := cached.last(termKey{x.version, term})
		if frequency[term] = entry.value; !known {
			unknown = append(unknown, term)
		}
	}
	if unknown == nil {
		return frequency, nil
	}
	counts, err := all(ctx, x.w.db.read, value[int], `SELECT (
		SELECT count(*) FROM (SELECT 1 FROM `+indexTable(x.version)+`(term.value) LIMIT ?)
		) FROM json_each(?) term`, x.passages/2+1, asJSON{unknown})
	if err != nil {
		return nil, err
	}
	for i, term := range unknown {
		frequency[term] = counts[i]
		cached.entries.Add(termKey{x.version, term}, revised[int]{value: counts[i]})
	}
	return frequency, nil
}

package store

import (
	"assay/eval"
	"assay/eval/knowledge"
)

// caches hold what is too slow to read for each request. Their values are read-only.
//
// Each says what a page would cost without it. Where it has figures, they are the CPU time of one request, without
// the cache and with it, on a task of 100,000 rows x 3 variants x 5 metrics.
type caches struct {
	// The grid's figures take 132 ms against 7. The report and most filters read the measures too.
	measures *Cache[int64, eval.Measures]
	// A task with repeats has a set of measures for each, and they must be folded.
	repeated *Cache[int64, taskMeasures]
	// Where rows are copies of each other, a report would sort them into clusters each time.
	clusters *Cache[groupingKey, eval.Clusters]
	// A row's place in its conversation is known only from all the rows before it.
	conversations *Cache[string, eval.Conversations]
	// A report with a breakdown takes 224 ms against 64.
	columns *Cache[columnKey, []string]
	// Findings would read every row, and every failure's verdict, again after each annotation.
	rowSlices    *Cache[groupingKey, []eval.Slice]
	outputSlices *Cache[outputSlicesKey, []eval.Slice]
	// With 6,000 annotations, opening the next unreviewed row takes 46 ms against 8. Twenty annotators each do
	// that once a second, and the report would pass 100 ms.
	annotations *Cache[int64, []eval.Annotation]
	// With 6,000 annotations in another task, each page of a re-score takes 300 ms more.
	followers *Cache[int64, *follower]
	// With a blind review in another task, each filter on what people said would read all the measures.
	outputDigests *Cache[int64, int64]
	// Each page and each row of a search's results takes about 55 ms against 8.
	searches *Cache[searchKey, []bool]
	// The report takes 42 ms more for every 30,000 failed outputs.
	errors *Cache[int64, []eval.CommonError]
	// While a blind review is open, a grid page of a task whose results have changed takes 144 ms against 15.
	samples *Cache[int64, blindSample]
	// While a blind review is open, a grid page takes 351 ms against 7 if outputs repeat, as "Yes" and "No" do.
	sampledRows *Cache[sampleKey, []int]
	// A trend, and the list of tasks to compare with, would sort the inputs of every other list of rows.
	sharedInputs *Cache[[2]string, int]
	// A search of 20,000 passages with embeddings of 768 dimensions takes 142 ms more.
	vectors *Cache[string, knowledge.Vectors]
	// A search of 20,000 passages for a Chinese question takes 23 ms against 17.
	frequencies *Cache[termKey, int]
}

type columnKey struct {
	sets         string
	rows, column int
	seed         int64
	draw         string
	exact        bool
}

func newCaches() caches {
	return caches{
		sharedInputs:  NewCache[[2]string, int](4096),
		measures:      NewCache[int64, eval.Measures](4).expiring(),
		repeated:      NewCache[int64, taskMeasures](2).expiring(),
		clusters:      NewCache[groupingKey, eval.Clusters](8),
		conversations: NewCache[string, eval.Conversations](8),
		columns:       NewCache[columnKey, []string](8).expiring(),
		rowSlices:     NewCache[groupingKey, []eval.Slice](4).expiring(),
		outputSlices:  NewCache[outputSlicesKey, []eval.Slice](20).expiring(),
		errors:        NewCache[int64, []eval.CommonError](16),
		vectors:       NewCache[string, knowledge.Vectors](2).expiring(),
		annotations:   NewCache[int64, []eval.Annotation](4).expiring(),
		followers:     NewCache[int64, *follower](16).expiring(),
		outputDigests: NewCache[int64, int64](256),
		searches:      NewCache[searchKey, []bool](16).expiring(),
		frequencies:   NewCache[termKey, int](10_000).expiring(),
		samples:       NewCache[int64, blindSample](32).expiring(),
		sampledRows:   NewCache[sampleKey, []int](256),
	}
}

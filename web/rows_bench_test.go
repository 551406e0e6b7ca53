package web_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"assay/store"
	"assay/web/webtest"
)

const benchRows = 100_000

// BenchmarkGrid times requests over HTTP on a task of 100,000 rows, 3 variants and 5 metrics with 5,000 annotations.
// Run it with -benchtime 100x. The first of each kind of request fills the caches, and is reported apart.
func BenchmarkGrid(b *testing.B) {
	task := newScoredTask(b, benchRows, answeredResult, nil)
	task.annotateAtRandom(b, 5000)
	people := make([]*webtest.Client, 20)
	for i := range people {
		people[i] = task.site.As(store.Annotator)
	}
	get := func(path string, limit int) func(*webtest.Client) *webtest.Reply {
		return func(c *webtest.Client) *webtest.Reply {
			return c.Get(task.path + strings.ReplaceAll(path, "N", fmt.Sprint(1+rand.IntN(limit))))
		}
	}
	save := func(c *webtest.Client) *webtest.Reply {
		return task.edit(c, rand.IntN(benchRows), rand.IntN(3), "rating", "good")
	}
	page, focus := get("/rows?page=N", benchRows/25), get("/rows/N?review=none", benchRows-1)
	saveAndMoveOn := func(c *webtest.Client) *webtest.Reply {
		save(c)
		return focus(c)
	}
	for _, c := range []struct {
		name   string
		people int
		send   func(*webtest.Client) *webtest.Reply
	}{
		{"page", 1, page}, {"save", 1, save}, {"focus", 1, get("/rows/N", benchRows-1)}, {"figures", 1, get("/rows/figures", 1)},
		{"low", 1, get("/rows?score=low&page=N", 99)}, {"sort", 1, get("/rows?sort=losses&metric=overlap&page=N", 99)},
		{"unreviewed", 1, get("/rows?review=none&page=N", 99)}, {"disagree", 1, get("/rows?disagree=true&page=N", 9)},
		{"column", 1, get("/rows?column=category&value=topic-N", 200)},
		{"search-rare", 1, get("/rows?search=the+refund+N", 1e9)}, {"search-chinese", 1, get("/rows?search=退款N", 1e9)},
		{"search-common", 1, get("/rows?search=support&page=N", 99)},
		{"page-20", 20, page}, {"save-20", 20, save}, {"save-and-next-unreviewed-20", 20, saveAndMoveOn},
	} {
		b.Run(c.name, func(b *testing.B) { timeRequests(b, people[:c.people], c.send) })
	}
	must(task.CreateQueue(b.Context(), "quality", store.MaxQueueRows, 2))
	b.Run("blind", func(b *testing.B) { timeRequests(b, people[:1], get("/reviews/1", 1)) })
	b.Run("page-withheld", func(b *testing.B) { timeRequests(b, people[:1], get("/rows?page=N", 99)) })
}

// BenchmarkFollowedAnnotations times the pages of a task that has the outputs of BenchmarkGrid's, while people
// annotate that one. Run it with -benchtime 50x.
func BenchmarkFollowedAnnotations(b *testing.B) {
	source := newScoredTask(b, benchRows, answeredResult, nil)
	source.annotateAtRandom(b, 5000)
	task := runScoredTask(b, source.site, "Again", source.Task().Frozen, answeredResult)
	people := []*webtest.Client{task.site.As(store.Analyst)}
	for _, path := range []string{"/rows", "/rows/7", "/rows?review=none", "/rows?disagree=true", ""} {
		get := func(c *webtest.Client) *webtest.Reply { return c.Get(task.path + path) }
		b.Run("get"+path, func(b *testing.B) { timeRequests(b, people, get) })
		b.Run("save-and-get"+path, func(b *testing.B) {
			timeRequests(b, people, func(c *webtest.Client) *webtest.Reply {
				source.edit(c, rand.IntN(benchRows), rand.IntN(3), "score.quality", "3")
				return get(c)
			})
		})
	}
}

// timeRequests reports percentiles. Twenty people each send a request about every half second, at a random moment,
// which is quicker than anyone reads.
func timeRequests(b *testing.B, people []*webtest.Client, send func(*webtest.Client) *webtest.Reply) {
	timed := func(person *webtest.Client) float64 {
		began := time.Now()
		if reply := send(person.For(b)); reply.Status != http.StatusOK {
			b.Errorf("%s: status %d", reply.Path, reply.Status)
		}
		return time.Since(began).Seconds() * 1000
	}
	first := timed(people[0])
	var times []float64
	for b.Loop() {
		round := make([]float64, len(people))
		var working sync.WaitGroup
		for i, person := range people {
			working.Go(func() {
				time.Sleep(rand.N(time.Duration(len(people)-1)*25*time.Millisecond + 1))
				round[i] = timed(person)
			})
		}
		working.Wait()
		times = append(times, round...)
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(first, "first-ms")
	b.ReportMetric(times[len(times)/2], "p50-ms")
	b.ReportMetric(times[len(times)*95/100], "p95-ms")
}

package run

import (
	"math"
	"time"

	"assay/eval"
	"assay/eval/call"
	"assay/eval/text"
)

// Estimate is a trial scaled up to all of a task's rows and repeats. The trial itself asks each of its rows once.
type Estimate struct {
	Rows int `json:"rows"`
	// Repeats is 0 unless each row is asked several times.
	Repeats int `json:"repeats,omitempty"`
	eval.Spending
	// Seconds is the time of the busiest model or application, working at its limits. It is 0 if nothing is called.
	Seconds float64 `json:"seconds"`
}

// Words gives the estimate in a sentence.
func (e Estimate) Words() text.Message {
	total, rows := e.Total(), text.Count(e.Rows)
	if total.Calls == 0 {
		return text.New("The full run of %d rows makes no calls, and costs nothing.", rows)
	}
	if e.Repeats > 1 {
		return text.New("Estimate for all %d rows, asked %d times each: %d calls; tokens %s; cost %s; about %s.",
			rows, e.Repeats, text.Count(total.Calls), total.TokensText(), total.CostText(), eval.Roughly(e.Time()))
	}
	return text.New("Estimate for all %d rows: %d calls; tokens %s; cost %s; about %s.",
		rows, text.Count(total.Calls), total.TokensText(), total.CostText(), eval.Roughly(e.Time()))
}

// Time returns Seconds as a duration.
func (e Estimate) Time() time.Duration { return time.Duration(e.Seconds * float64(time.Second)) }

// tally adds up what a trial used.
type tally struct {
	frozen *eval.Frozen
	scale  float64
	spent  eval.Spending
	loads  map[string]*load
}

// load is one endpoint's share of a trial.
type load struct {
	calls, tokens int64
	busy          time.Duration
}

func newTally(frozen *eval.Frozen, tried int) *tally {
	return &tally{frozen: frozen, scale: float64(frozen.Rows*frozen.RepeatCount()) / float64(tried), loads: map[string]*load{}}
}

func (t *tally) spend(spent eval.Spending) {
	t.spent.App.Add(spent.App)
	t.spent.Judge.Add(spent.Judge)
}

// addCalls charges a step's calls to its first endpoint, which writes the reply. One that embeds the query goes to
// the last.
func (t *tally) addCalls(endpoints []string, exchanges []call.Exchange) {
	for _, exchange := range exchanges {
		endpoint := endpoints[0]
		if exchange.Embeds() {
			endpoint = endpoints[len(endpoints)-1]
		}
		if t.loads[endpoint] == nil {
			t.loads[endpoint] = &load{}
		}
		l := t.loads[endpoint]
		l.calls, l.tokens, l.busy = l.calls+1, l.tokens+exchange.Tokens, l.busy+exchange.Latency
	}
}

func (t *tally) estimate() Estimate {
	e := Estimate{Rows: t.frozen.Rows, Repeats: t.frozen.Repeats}
	e.App, e.Judge = t.scaled(t.spent.App), t.scaled(t.spent.Judge)
	for name, model := range t.frozen.Models {
		e.Seconds = max(e.Seconds, t.secondsAt(t.loads[modelEndpoint(name)], model.Limits))
	}
	for _, variant := range t.frozen.Variants {
		e.Seconds = max(e.Seconds, t.secondsAt(t.loads[appEndpoint(variant.Name)], variant.App.Limits))
	}
	return e
}

func (t *tally) secondsAt(l *load, limits eval.Limits) float64 {
	if l == nil {
		return 0
	}
	calls := float64(l.calls) * t.scale
	seconds := l.busy.Seconds() * t.scale / min(float64(limits.Slots()), calls)
	if limits.RequestsPerMinute > 0 {
		seconds = max(seconds, 60*calls/float64(limits.RequestsPerMinute))
	}
	if limits.TokensPerMinute > 0 {
		seconds = max(seconds, 60*float64(l.tokens)*t.scale/float64(limits.TokensPerMinute))
	}
	return seconds
}

func (t *tally) scaled(u eval.Usage) eval.Usage {
	up := func(n int64) int64 { return int64(math.Round(float64(n) * t.scale)) }
	return eval.Usage{
		Calls: up(u.Calls), InputTokens: up(u.InputTokens), OutputTokens: up(u.OutputTokens),
		Cost: u.Cost * t.scale, Uncounted: up(u.Uncounted), Unpriced: up(u.Unpriced),
	}
}

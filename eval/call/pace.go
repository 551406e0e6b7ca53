package call

import (
	"math"
	"math/bits"
	"time"
)

// rateMeter spreads a quantity evenly over time. Servers enforce "a minute" over spans as short as a second,
// so it saves up only enough to make up for a late timer.
type rateMeter struct {
	debt float64
	at   time.Time
}

const rateSlack = 20 * time.Millisecond

// delay pays off the debt at perSecond up to now, and returns how long the rest will take. A rate of 0 is no limit.
func (m *rateMeter) delay(now time.Time, perSecond float64) time.Duration {
	elapsed := now.Sub(m.at).Seconds()
	m.at = now
	if perSecond == 0 {
		m.debt = 0
		return 0
	}
	m.debt = max(m.debt-elapsed*perSecond, -rateSlack.Seconds()*perSecond)
	return time.Duration(min(m.debt/perSecond, time.Hour.Seconds()) * float64(time.Second))
}

// pace finds the rate that a server allows from its refusals. After one it pauses for as long as it was told,
// then runs just under the rate that the server was taking, and later speeds up until it is refused again or free.
type pace struct {
	rateMeter rateMeter
	// resume is when the latest pause ends.
	resume time.Time
	// slowed is when the present slow-down began, and climb is when its own pause ended.
	slowed, climb time.Time
	// ceiling is how many attempts the server took in the second before the slow-down.
	ceiling float64
	// hold is how long the pace takes to climb back to the ceiling. The longer the server made calls wait, the longer
	// it is.
	hold time.Duration
	// refusals has a bit for each of the latest attempts, set if it was refused.
	refusals uint32
	// streak counts the refusals in a row at the present pace.
	streak int
	// taken counts the attempts that were not refused, by the tick in which they started.
	taken [ticks]struct{ tick, count int64 }
}

const (
	tick  = 20 * time.Millisecond
	ticks = int64(time.Second / tick)

	// slowestPace is in attempts a second. A server that takes fewer is served by pauses.
	slowestPace = 4
	// firstClimb is how many attempts a second the pace gains each second after a first refusal.
	firstClimb = 25
	// stepDown is the share of the pace that is kept after a refusal that follows closely on a pause.
	stepDown = 0.85
	// A refusal is cheap if its wait is shorter than longWait. Cheap ones slow the pace only when there are
	// manyRefusals among the last 32 attempts, since an overloaded server refuses a share of calls at any pace.
	longWait     = 100 * time.Millisecond
	manyRefusals = 20
)

// rate returns the attempts a second that are allowed now, or 0 for any number.
func (p *pace) rate(now time.Time) float64 {
	since := max(now.Sub(p.climb), 0)
	base := max(p.ceiling, slowestPace)
	switch past := (since - p.hold).Seconds(); {
	case p.slowed.IsZero() || past > 20:
		return 0
	case past < 0:
		return base * (0.97 + 0.03*since.Seconds()/p.hold.Seconds())
	case p.hold == 0:
		// A small burst leaves far to go, so the first search starts by adding.
		return base*math.Exp2(past) + firstClimb*past
	default:
		return base * math.Exp2(past)
	}
}

func (p *pace) delay(now time.Time) time.Duration {
	if now.Before(p.resume) {
		p.rateMeter = rateMeter{at: p.resume} // a pause saves nothing up
		return p.resume.Sub(now)
	}
	return p.rateMeter.delay(now, p.rate(now))
}

func (p *pace) started(now time.Time) {
	p.rateMeter.debt++
	p.count(now, 1)
}

func (p *pace) accepted() { p.refusals, p.streak = p.refusals<<1, 0 }

// refused takes in the refusal of an attempt that began at start.
func (p *pace) refused(now, start time.Time, wait time.Duration) {
	p.count(start, -1)
	if !start.After(p.slowed) {
		// The attempt was already on its way, so it says nothing about the new pace.
		if p.slowed.Sub(start) < time.Second {
			p.ceiling--
		}
	} else if p.refusals = p.refusals<<1 | 1; wait >= longWait || bits.OnesCount32(p.refusals) >= manyRefusals {
		p.slowDown(now, wait)
	}
	if start.After(p.slowed) && p.rate(now) != 0 && p.ceiling < slowestPace {
		// Even the slowest pace is too fast. One pause for all keeps new calls from starving the old ones.
		if p.streak++; p.streak > 2 {
			wait = max(wait, backoff(p.streak+2, 4*time.Second))
		}
	}
	if until := now.Add(wait); wait > 0 && until.After(p.resume) {
		p.resume = until
	}
}

func (p *pace) slowDown(now time.Time, wait time.Duration) {
	// The first refusal ends a burst, whose size says little about the rate: the search starts at once.
	rate, holding := p.rate(now), p.hold != 0
	p.hold = 0
	if rate != 0 {
		p.hold = min(max(30*wait, 5*time.Second), 30*time.Second)
	}
	burst := p.ceiling
	p.ceiling = 0
	for _, taken := range p.taken {
		if taken.tick > tickOf(now)-ticks {
			p.ceiling += float64(taken.count)
		}
	}
	if rate != 0 && !holding && wait >= longWait && p.ceiling <= 2*burst {
		// The last second can span two of the server's own, and so hold twice what it allows. The first burst fitted in one.
		p.ceiling = min(p.ceiling, burst)
	}
	if holding && wait >= longWait && now.Sub(p.resume) < time.Second {
		// Part of that second was a pause, so the count is too low: step down from the pace instead.
		p.ceiling = max(p.ceiling, stepDown*rate)
	}
	p.slowed, p.climb, p.refusals = now, now.Add(wait), 0
}

func (p *pace) count(start time.Time, change int64) {
	at := tickOf(start)
	taken := &p.taken[at%ticks]
	if taken.tick < at {
		taken.tick, taken.count = at, 0
	}
	if taken.tick == at {
		taken.count += change
	}
}

func tickOf(t time.Time) int64 { return t.UnixNano() / int64(tick) }

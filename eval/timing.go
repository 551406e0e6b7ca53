package eval

import (
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no database of zones

	"assay/eval/text"
)

// Period is how often a schedule runs.
type Period string

// The periods.
const (
	Hourly Period = "hour"
	Daily  Period = "day"
	Weekly Period = "week"
)

// Timing is when a schedule runs, by the clocks of a time zone.
type Timing struct {
	Every Period `json:"every"`
	// At is a time of day, such as "09:30". An hourly schedule uses only its minutes.
	At string `json:"at"`
	// Weekday is one of Weekdays, for a weekly schedule.
	Weekday string `json:"weekday,omitempty"`
	// Zone is a name such as "Europe/Berlin".
	Zone string `json:"zone"`
}

// Weekdays names the days in the order of time.Weekday.
var Weekdays = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}

// WeekdayLabels has the days as people read them, in the order of Weekdays.
var WeekdayLabels = []text.Message{
	text.New("Sunday"), text.New("Monday"), text.New("Tuesday"), text.New("Wednesday"), text.New("Thursday"),
	text.New("Friday"), text.New("Saturday"),
}

const timeOfDay = "15:04"

// Check reports what is wrong with the timing, as Problems.
func (t Timing) Check() error {
	var problems Problems
	if t.Every != Hourly && t.Every != Daily && t.Every != Weekly {
		problems.Add("every", "A schedule runs every “hour”, “day” or “week”.")
	}
	if _, err := time.Parse(timeOfDay, t.At); err != nil {
		problems.Add("at", "Enter a time on the 24-hour clock, such as 09:30.")
	}
	if t.Every == Weekly && t.weekday() < 0 {
		problems.Add("weekday", "Name a day of the week, such as “monday”.")
	}
	// Short names such as EST stand for several zones, or for one that never changes its clocks.
	if _, err := time.LoadLocation(t.Zone); err != nil || t.Zone != "UTC" && !strings.Contains(t.Zone, "/") {
		problems.Add("zone", "Enter the name of a time zone, such as Europe/Berlin, Asia/Shanghai or UTC.")
	}
	return problems.Err()
}

func (t Timing) weekday() int { return slices.Index(Weekdays, strings.ToLower(t.Weekday)) }

// Location returns the time zone of a timing that has passed Check.
func (t Timing) Location() *time.Location {
	if zone, err := time.LoadLocation(t.Zone); err == nil {
		return zone
	}
	return time.UTC
}

// Next returns the first time to run that is later than after. The timing must have passed Check.
// Each date has one moment to run, so a change of the clocks neither skips a day nor doubles it.
func (t Timing) Next(after time.Time) time.Time {
	at, _ := time.Parse(timeOfDay, t.At)
	zone := t.Location()
	if t.Every == Hourly {
		next := after.Truncate(time.Minute).Add(time.Minute).In(zone)
		for next.Minute() != at.Minute() {
			next = next.Add(time.Minute)
		}
		return next
	}
	year, month, today := after.In(zone).Date()
	// Yesterday's time may have been skipped, and so have moved past midnight.
	for day := today - 1; ; day++ {
		wall := time.Date(year, month, day, at.Hour(), at.Minute(), 0, 0, time.UTC)
		if next := whenClocksShow(wall, zone); next.After(after) && (t.Every != Weekly || int(wall.Weekday()) == t.weekday()) {
			return next
		}
	}
}

// whenClocksShow returns a moment at which a zone's clocks show wall, which is labelled as UTC.
// A time that the clocks skip moves forward with them.
func whenClocksShow(wall time.Time, zone *time.Location) time.Time {
	moment := time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), 0, 0, zone)
	_, offset := moment.Zone()
	return moment.Add(max(0, wall.Sub(moment.Add(time.Duration(offset)*time.Second))))
}

// Words reads like "Every Monday at 09:30 (Europe/Berlin)". The timing must have passed Check.
func (t Timing) Words() text.Message {
	at, _ := time.Parse(timeOfDay, t.At)
	switch t.Every {
	case Hourly:
		return text.New("Every hour at minute %d (%s)", at.Minute(), t.Zone)
	case Weekly:
		return text.New("Every %s at %s (%s)", WeekdayLabels[t.weekday()], at.Format(timeOfDay), t.Zone)
	}
	return text.New("Every day at %s (%s)", at.Format(timeOfDay), t.Zone)
}

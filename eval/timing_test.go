package eval_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"assay/eval"
)

func TestNextRunAtAChangeOfTheClocks(t *testing.T) {
	for _, c := range []struct {
		timing eval.Timing
		// runs starts with the moment to count from.
		runs []string
	}{
		{eval.Timing{Every: eval.Daily, At: "02:30", Zone: "Europe/Berlin"},
			[]string{"2027-03-27T02:30:00+01:00", "2027-03-28T03:30:00+02:00", "2027-03-29T02:30:00+02:00"}},
		{eval.Timing{Every: eval.Daily, At: "02:30", Zone: "America/New_York"},
			[]string{"2027-03-13T02:30:00-05:00", "2027-03-14T03:30:00-04:00", "2027-03-15T02:30:00-04:00"}},
		{eval.Timing{Every: eval.Hourly, At: "00:30", Zone: "America/New_York"},
			[]string{"2027-11-07T00:30:00-04:00", "2027-11-07T01:30:00-04:00", "2027-11-07T01:30:00-05:00"}},
		{eval.Timing{Every: eval.Hourly, At: "09:00", Zone: "Asia/Kathmandu"},
			[]string{"2027-01-01T00:00:00Z", "2027-01-01T06:00:00+05:45"}},
		{eval.Timing{Every: eval.Weekly, At: "00:00", Weekday: "Sunday", Zone: "America/Santiago"},
			[]string{"2027-08-29T00:00:00-04:00", "2027-09-05T01:00:00-03:00", "2027-09-12T00:00:00-03:00"}},
	} {
		for i, want := range c.runs[1:] {
			after, err := time.Parse(time.RFC3339, c.runs[i])
			if got := c.timing.Next(after).Format(time.RFC3339); err != nil || got != want {
				t.Errorf("%s after %s: got %s (%v), want %s", c.timing.Words(), c.runs[i], got, err, want)
			}
		}
	}
}

func TestADailyScheduleRunsOnceOnEveryDayOfAYear(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 21))
	for _, zone := range []string{"UTC", "Europe/Berlin", "America/New_York", "America/Havana", "Australia/Lord_Howe"} {
		for _, at := range []string{"00:00", "01:30", "02:15", "23:59"} {
			timing := eval.Timing{Every: eval.Daily, At: at, Zone: zone}
			run := timing.Next(time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
			for range 365 {
				next := timing.Next(run)
				if tomorrow := time.Date(run.Year(), run.Month(), run.Day()+1, 12, 0, 0, 0, time.UTC); next.YearDay() != tomorrow.YearDay() {
					t.Fatalf("%s: %s follows %s", timing.Words(), next, run)
				}
				// A run that starts late, or a restart, must not move the next one.
				if between := run.Add(time.Duration(random.Int64N(int64(next.Sub(run))))); !timing.Next(between).Equal(next) {
					t.Fatalf("%s: %s follows %s, want %s", timing.Words(), timing.Next(between), between, next)
				}
				run = next
			}
		}
	}
}

func TestTimingIsChecked(t *testing.T) {
	for field, timing := range map[string]eval.Timing{
		"every":   {Every: "month", At: "09:00", Zone: "UTC"},
		"at":      {Every: eval.Daily, At: "24:00", Zone: "UTC"},
		"weekday": {Every: eval.Weekly, At: "09:00", Zone: "UTC"},
		"zone":    {Every: eval.Daily, At: "09:00", Zone: "Local"},
	} {
		if problems := eval.ProblemsIn(timing.Check()); len(problems) != 1 || !problems.Has(field) {
			t.Errorf("%+v: got %v, want a problem with %s", timing, problems, field)
		}
	}
}

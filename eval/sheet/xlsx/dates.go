package xlsx

import (
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/xuri/nfp"
)

// timeFormat says how a format turns a number of days into a date or a time.
type timeFormat struct {
	kind                              timeKind
	seconds, milliseconds, twelveHour bool
}

type timeKind uint8

// A format is the last of these that any of its parts asks for.
const (
	notTime timeKind = iota
	timeOfDay
	date
	duration
)

// The days of 0001-01-01 and 9999-12-31. LibreOffice counts dates before 1900 backwards.
const firstDay, lastDay = -693593, 2958465

func parseTimeFormat(tokens []nfp.Token) timeFormat {
	var f timeFormat
	for _, token := range tokens {
		code := strings.ToLower(token.TValue)
		switch token.TType {
		case nfp.TokenTypeElapsedDateTimes:
			f.kind, f.seconds = duration, f.seconds || strings.Contains(code, "s")
		case nfp.TokenTypeZeroPlaceHolder:
			f.milliseconds = f.seconds
		case nfp.TokenTypeDateTimes:
			f.kind = max(f.kind, timeOfDay)
			if strings.ContainsAny(code, "yde") || strings.HasPrefix(code, "mmm") {
				f.kind = max(f.kind, date)
			}
			f.seconds = f.seconds || strings.HasPrefix(code, "s")
			f.twelveHour = f.twelveHour || code == "am/pm"
		}
	}
	return f
}

// text spells days as YYYY-MM-DD, with the time unless it is midnight, or as a time or a duration alone.
// It reports false if the number is none of these.
func (f timeFormat) text(days float64, date1904 bool) (string, bool) {
	if f.kind == notTime || math.Abs(days) >= lastDay+1 || days < firstDay {
		return "", false
	}
	ms := int64(math.Round(days*86400)) * 1000
	if f.milliseconds {
		ms = int64(math.Round(days * 86400_000))
	}
	switch {
	case f.kind == duration && ms < 0:
		return "-" + f.hours(-ms), true
	case f.kind == duration:
		return f.hours(ms), true
	case days >= 0 && days < 1 && (f.kind == timeOfDay || !date1904):
		return f.timeOfDay(ms), true
	}
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if date1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if days >= 1 && days < 60 {
		// The 1900 system counts a 29 February that never was.
		epoch = epoch.AddDate(0, 0, 1)
	}
	return dateText(time.UnixMilli(epoch.UnixMilli() + ms).UTC()), true
}

func (f timeFormat) timeOfDay(ms int64) string {
	const hour = 3600_000
	switch {
	case !f.twelveHour:
		return f.hours(ms)
	case ms < 12*hour:
		return f.hours((ms+11*hour)%(12*hour)+hour) + " AM"
	}
	return f.hours((ms+11*hour)%(12*hour)+hour) + " PM"
}

func (f timeFormat) hours(ms int64) string {
	text := fmt.Sprintf("%d:%02d", ms/3600_000, ms/60_000%60)
	if f.seconds || ms%60_000 != 0 {
		text += fmt.Sprintf(":%02d", ms/1000%60)
	}
	if ms%1000 != 0 {
		text += strings.TrimRight(fmt.Sprintf(".%03d", ms%1000), "0")
	}
	return text
}

func dateText(t time.Time) string {
	return strings.TrimSuffix(t.Format("2006-01-02 15:04:05.999"), " 00:00:00")
}

// isoText spells a date that strict OOXML stores as ISO 8601 like any other.
func isoText(value string) string {
	if t, err := time.Parse("2006-01-02T15:04:05", strings.TrimSuffix(value, "Z")); err == nil {
		return dateText(t.Round(time.Millisecond))
	}
	if t, err := time.Parse(time.TimeOnly, strings.Trim(value, "TZ")); err == nil {
		return t.Round(time.Millisecond).Format("15:04:05.999")
	}
	return value
}

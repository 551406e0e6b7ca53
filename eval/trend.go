package eval

import "time"

// BaselineMean is the baseline's figures on one metric, as they are stored when a task ends.
type BaselineMean struct {
	Metric Metric `json:"metric"`
	// Low and High bound the mean's 95% interval. All three are nil if no row was scored.
	Mean   *float64 `json:"mean"`
	Low    *float64 `json:"low"`
	High   *float64 `json:"high"`
	Scored int      `json:"scored"`
	Errors int      `json:"errors"`
}

// TrendPoint is one finished task in the trend of an application.
type TrendPoint struct {
	TaskID int64
	Name   string
	// OutputsAt is when the outputs began to be made: by an earlier task, if this one is a Rescore or has Reused any.
	OutputsAt time.Time
	Rescore   bool
	Reused    int
	Frozen    *Frozen
	Means     []BaselineMean
	// EditionsBehind is that of the Task.
	EditionsBehind int
	// Pinned says that the task is the application's reference.
	Pinned bool
	// SharedRows holds, for each earlier point, how many of this task's rows have the input of one of its rows.
	SharedRows []int
}

package store

import (
	"context"
	"slices"
)

// rowsKey is an expression over task_specs that is equal for tasks whose rows have the same inputs.
const rowsKey = `json_extract(frozen, '$.sets', '$.rows', '$.seed', '$.draw', '$.roles')`

// taskInputs stands for the inputs of a task's rows. key is its rowsKey.
type taskInputs struct {
	taskID int64
	key    string
}

// inputCounter counts the inputs that tasks share, and reads those of each task at most once.
type inputCounter struct {
	w      Workspace
	sorted map[string][]uint64
}

func (w Workspace) newInputCounter() inputCounter { return inputCounter{w, map[string][]uint64{}} }

// shared returns how many rows of one task have a partner in another.
func (c inputCounter) shared(ctx context.Context, a, b taskInputs) (int, error) {
	return c.w.db.caches.sharedInputs.Get(ctx, [2]string{a.key, b.key}, 0, func(ctx context.Context) (count int, err error) {
		first, err := c.inputs(ctx, a)
		if err != nil {
			return 0, err
		}
		second, err := c.inputs(ctx, b)
		for len(first) > 0 && len(second) > 0 {
			switch {
			case first[0] < second[0]:
				first = first[1:]
			case first[0] > second[0]:
				second = second[1:]
			default:
				first, second, count = first[1:], second[1:], count+1
			}
		}
		return count, err
	})
}

func (c inputCounter) inputs(ctx context.Context, task taskInputs) ([]uint64, error) {
	if inputs, known := c.sorted[task.key]; known {
		return inputs, nil
	}
	results, err := c.w.TaskResults(ctx, task.taskID)
	if err != nil {
		return nil, err
	}
	keys, err := results.RowKeys(ctx)
	if err != nil {
		return nil, err
	}
	inputs := make([]uint64, len(keys))
	for i, key := range keys {
		inputs[i] = key.Input
	}
	slices.Sort(inputs)
	c.sorted[task.key] = inputs
	return inputs, nil
}

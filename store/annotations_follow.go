package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strconv"
	"sync"

	"assay/eval"
)

// An annotation is stored once, in the task where it was made, with digests of its input and output. Each other task
// finds it by those when it is read. So nothing is copied, and a change shows everywhere at once.

// follower keeps one task up to date with the annotations that the workspace has on the task's inputs.
type follower struct {
	mu sync.Mutex
	// seen is what the rest was worked out from, and scales the task's at that time.
	seen   followMark
	scales map[string]scale
	rows   inputIndex
	inputs map[uint64]*annotatedInput
	result followedAnnotations
}

// followMark changes whenever what follows into a task may have.
type followMark struct {
	// newest is the id of the workspace's newest annotation. Its revision rises when any is deleted.
	newest, revision int64
	results          int64
}

// annotatedInput is what people said of the outputs to one input, in any task.
type annotatedInput struct {
	// records holds those that count, oldest first, the task's own among them.
	records []subjectRecord
	// outputs lists the task's outputs to the input. It is read only once another task has a record.
	outputs  []taskOutput
	read     bool
	followed []eval.Annotation
}

// subjectRecord is an annotation in the place where it was made, with what it is about.
type subjectRecord struct {
	eval.Annotation
	eval.Subject
	scales map[string]scale
}

// followedAnnotations is what follows into a task from the others. It is never changed.
type followedAnnotations struct {
	// list is in row order.
	list []eval.Annotation
	// moreRows counts the rows in it that have no annotation of the task's own.
	moreRows int
	digest   int64
}

// FollowedDigest changes with the annotations that the task shows from other tasks, which its Revision does not.
// It is 0 if there are none.
func (r *Results) FollowedDigest(ctx context.Context) (int64, error) {
	followed, err := r.followed(ctx)
	return followed.digest, err
}

func (r *Results) followed(ctx context.Context) (found followedAnnotations, err error) {
	err = r.withFollower(ctx, func(f *follower) { found = f.result })
	return found, err
}

// withFollower calls use with the task's follower, up to date and locked, unless no other task has an annotation.
func (r *Results) withFollower(ctx context.Context, use func(*follower)) error {
	elsewhere, err := one(ctx, r.db.read, value[bool], `SELECT
		EXISTS (SELECT 1 FROM annotations WHERE task_id IS NULL AND +workspace_id = ?1) OR
		EXISTS (SELECT 1 FROM tasks WHERE workspace_id = ?1 AND id != ?2
			AND EXISTS (SELECT 1 FROM annotations WHERE task_id = tasks.id))`, r.task.WorkspaceID, r.task.ID)
	if err != nil || !elsewhere {
		return err
	}
	f, _ := r.db.caches.followers.Get(ctx, r.task.ID, 0, func(context.Context) (*follower, error) { return &follower{}, nil })
	f.mu.Lock()
	defer f.mu.Unlock()
	// Others may be waiting for the same work, so one caller's leaving must not cancel it.
	if err := f.catchUp(context.WithoutCancel(ctx), r); err != nil {
		f.inputs = nil
		return err
	}
	use(f)
	return nil
}

// catchUp takes in the annotations and the results that are new, and works out again the inputs that they touch.
func (f *follower) catchUp(ctx context.Context, r *Results) error {
	mark, err := one(ctx, r.db.read, func(rows *sql.Rows, m *followMark) error {
		return rows.Scan(&m.newest, &m.revision, &m.results)
	}, `SELECT ifnull((SELECT max(id) FROM annotations WHERE workspace_id = w.id), 0), annotations_revision, results_revision
		FROM tasks JOIN workspaces AS w ON w.id = workspace_id WHERE tasks.id = ?`, r.task.ID)
	if err != nil {
		return err
	}
	if scales := scalesIn(r.frozen); f.inputs == nil || mark.revision != f.seen.revision || !maps.Equal(scales, f.scales) {
		if f.rows, err = r.indexInputs(ctx); err != nil {
			return err
		}
		f.seen, f.scales, f.inputs, f.result = followMark{}, scales, map[uint64]*annotatedInput{}, followedAnnotations{}
	}
	if mark == f.seen {
		return nil
	}
	touched := f.withNewResults(r, mark.results)
	records, err := r.recordsAfter(ctx, f.seen.newest, f.rows)
	if err != nil {
		return err
	}
	for _, record := range records {
		touched[record.Input], mark.newest = f.add(record), max(mark.newest, record.ID)
	}
	if f.seen = mark; len(touched) == 0 {
		return nil
	}
	if err := r.readOutputs(ctx, f.rows, touched); err != nil {
		return err
	}
	fields := r.frozen.Fields()
	for _, input := range touched {
		input.followed = input.place(fields, f.scales)
	}
	f.gather()
	return nil
}

// withNewResults returns the inputs whose rows may have gained an output, and marks their outputs as unread.
func (f *follower) withNewResults(r *Results, revision int64) map[uint64]*annotatedInput {
	touched := map[uint64]*annotatedInput{}
	if revision == f.seen.results {
		return touched
	}
	pages, known := r.db.saver.changes.between(r.task.ID, f.seen.results, revision)
	for digest, input := range f.inputs {
		if !known || slices.ContainsFunc(f.rows.positions(digest), func(position int) bool { return pages[position/pageRows] }) {
			touched[digest], input.read = input, false
		}
	}
	return touched
}

// add puts a record in place of the one that it replaces, and returns their input.
func (f *follower) add(record subjectRecord) *annotatedInput {
	input := f.inputs[record.Input]
	if input == nil {
		input = &annotatedInput{}
		f.inputs[record.Input] = input
	}
	input.records = slices.DeleteFunc(input.records, func(old subjectRecord) bool { return old.Key() == record.Key() })
	if !record.Empty() {
		input.records = append(input.records, record)
	}
	return input
}

// gather makes the result from every input's part.
func (f *follower) gather() {
	var followed []*eval.Annotation
	hasOwn := map[int]bool{}
	for _, input := range f.inputs {
		for i := range input.followed {
			followed = append(followed, &input.followed[i])
		}
		for i := range input.records {
			if record := &input.records[i]; !record.Followed() {
				hasOwn[record.Position] = true
			}
		}
	}
	slices.SortFunc(followed, func(a, b *eval.Annotation) int { return inRowOrder(*a, *b) })
	result := followedAnnotations{list: make([]eval.Annotation, len(followed))}
	for i, a := range followed {
		result.list[i] = *a
		result.digest = int64(eval.ExtendDigest(uint64(result.digest), strconv.FormatInt(a.ID, 10), a.From.Task))
		if !hasOwn[a.Position] && (i == 0 || followed[i-1].Position != a.Position) {
			result.moreRows++
		}
	}
	f.result = result
}

// recordsAfter returns the workspace's annotations on the task's inputs that are newer than an id, oldest first.
// After 0, it leaves out those that do not count.
func (r *Results) recordsAfter(ctx context.Context, after int64, inputs inputIndex) ([]subjectRecord, error) {
	// Most may be about other inputs, and are not worth reading whole.
	var ids []int64
	err := each(ctx, r.db.read, func(rows *sql.Rows) error {
		var id, input int64
		err := rows.Scan(&id, &input)
		if len(inputs.positions(uint64(input))) > 0 {
			ids = append(ids, id)
		}
		return err
	}, `SELECT id, input FROM annotations WHERE workspace_id = ?1 AND id > ?2 AND (?2 OR counts) AND input IS NOT NULL
		ORDER BY id`, r.task.WorkspaceID, after)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return all(ctx, r.db.read, func(rows *sql.Rows, record *subjectRecord) error {
		var input, output, evidence int64
		var from eval.Provenance
		err := rows.Scan(append(annotationFields(&record.Annotation),
			&input, &output, &evidence, asJSON{&record.scales}, &from.TaskID, &from.Task)...)
		record.Subject = eval.Subject{Input: uint64(input), Output: uint64(output), Evidence: uint64(evidence)}
		if from.Position = record.Position; from.TaskID != r.task.ID {
			record.From = from
		}
		return err
	}, `SELECT `+annotationColumns+`, input, output, evidence, scales, ifnull(task_id, deleted_task_id),
			ifnull((SELECT name FROM tasks WHERE id = task_id AND NOT deleted), '')`+fromAnnotations+`
		WHERE a.id IN (SELECT value FROM json_each(?)) AND +workspace_id = ? ORDER BY a.id`, asJSON{ids}, r.task.WorkspaceID)
}

package store

import (
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"

	"assay/eval"
)

// digestBatchRows is how many rows are held at once while their digests are made.
const digestBatchRows = 128

// PairWith pairs the rows with those of an earlier task. The columns are diff.Columns of the two.
// It reads only the rows that the two do not share, so it is quick across the versions of a set.
func (t *TaskRows) PairWith(ctx context.Context, earlier *TaskRows, columns eval.PairedColumns) (eval.Pairing, error) {
	pairing := eval.NewPairing(earlier.frozen.Rows, t.frozen.Rows)
	if err := errors.Join(t.open(ctx), earlier.open(ctx)); err != nil {
		return pairing, err
	}
	then, thenErr := earlier.turns(ctx)
	now, nowErr := t.turns(ctx)
	if err := errors.Join(thenErr, nowErr); err != nil {
		return pairing, err
	}
	sameScript := func(partner, position int) bool { return then.Turn(partner).Script == now.Turn(position).Script }
	var prints [2][]eval.RowPrint
	var group errgroup.Group
	for side, positions := range t.pairSharedRows(earlier, columns, pairing, sameScript) {
		rows := [...]*TaskRows{earlier, t}[side]
		group.Go(func() error {
			for page := range slices.Chunk(positions, digestBatchRows) {
				list, err := rows.Rows(ctx, page)
				if err != nil {
					return err
				}
				for _, row := range list {
					prints[side] = append(prints[side], columns.Print(row, side))
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return pairing, err
	}
	pairing.Match(prints[0], prints[1])
	return pairing, nil
}

// pairSharedRows pairs the stored rows that both tasks have and read alike. It returns the positions that are left,
// in the earlier task and in the later.
func (t *TaskRows) pairSharedRows(
	earlier *TaskRows, columns eval.PairedColumns, pairing eval.Pairing, sameScript func(partner, position int) bool,
) (left [2][]int) {
	known, taken := map[int64]int{}, make([]bool, earlier.frozen.Rows)
	if storedAlike(earlier.frozen, t.frozen, slices.Concat(columns.Input, columns.Read)) {
		for position := range taken {
			known[earlier.id(position)] = position
		}
	}
	for position := range pairing.Earlier {
		if partner, shared := known[t.id(position)]; shared && !taken[partner] && sameScript(partner, position) {
			pairing.Earlier[position], taken[partner] = partner, true
		} else {
			left[1] = append(left[1], position)
		}
	}
	for position := range taken {
		if !taken[position] {
			left[0] = append(left[0], position)
		}
	}
	return left
}

// storedAlike reports whether each pair of columns is one place in the stored rows of every set that two tasks share.
func storedAlike(earlier, later *eval.Frozen, columns [][2]int) bool {
	place := func(set eval.TaskSet, column int) int {
		if column < 0 || set.Order == nil {
			return column
		}
		return set.Order[column]
	}
	for _, then := range earlier.Sets {
		for _, now := range later.Sets {
			differs := func(pair [2]int) bool { return place(then, pair[0]) != place(now, pair[1]) }
			if then.ID == now.ID && slices.ContainsFunc(columns, differs) {
				return false
			}
		}
	}
	return true
}

// Pairing is PairWith for two started tasks of one workspace. The first call stores the pairing for later ones.
func (r *Results) Pairing(ctx context.Context, earlier eval.Task, columns eval.PairedColumns) (eval.Pairing, error) {
	packed, err := one(ctx, r.db.read, value[[]byte],
		`SELECT partners FROM pairings WHERE task_id = ? AND earlier_id = ? AND columns = ?`, r.task.ID, earlier.ID, asJSON{columns})
	if !errors.Is(err, eval.ErrNotFound) {
		return unpackPairing(packed, earlier.Frozen.Rows), err
	}
	before, err := r.db.In(r.task.WorkspaceID).Results(ctx, earlier)
	if err != nil {
		return eval.Pairing{}, err
	}
	pairing, err := r.PairWith(ctx, before.TaskRows, columns)
	if err == nil {
		// A page must still show when the disk is full. A pairing that was not stored is made again.
		_, _ = r.db.write.ExecContext(ctx, `INSERT OR REPLACE INTO pairings (task_id, earlier_id, columns, partners)
			VALUES (?, ?, ?, ?)`, r.task.ID, earlier.ID, asJSON{columns}, packPairing(pairing))
	}
	return pairing, err
}

// editedBit marks an edited row in a packed pairing. The bits below it hold the partner's position plus one.
const editedBit = 1 << 31

func packPairing(p eval.Pairing) []byte {
	packed := make([]byte, 0, 4*len(p.Earlier))
	for position, partner := range p.Earlier {
		entry := uint32(partner + 1)
		if p.Edited[position] {
			entry |= editedBit
		}
		packed = littleEndian.AppendUint32(packed, entry)
	}
	return packed
}

func unpackPairing(packed []byte, earlierRows int) eval.Pairing {
	p := eval.NewPairing(earlierRows, len(packed)/4)
	for position := range p.Earlier {
		entry := littleEndian.Uint32(packed[4*position:])
		p.Earlier[position], p.Edited[position] = int(entry&^editedBit)-1, entry&editedBit != 0
	}
	return p
}

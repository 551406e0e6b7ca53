package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"assay/eval"
)

// DocumentChanges compares the documents of two applications, if both retrieve from a pinned version.
func (w Workspace) DocumentChanges(ctx context.Context, then, now eval.App) (changes eval.DocumentChanges, err error) {
	if then.Knowledge == nil || now.Knowledge == nil || then.Knowledge.Version == now.Knowledge.Version {
		return changes, nil
	}
	before, err := w.documentDigests(ctx, then.Knowledge.Version)
	if err != nil {
		return changes, err
	}
	after, err := w.documentDigests(ctx, now.Knowledge.Version)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if digest, known := before[name]; !known {
			changes.Added = append(changes.Added, name)
		} else if digest != after[name] {
			changes.Changed = append(changes.Changed, name)
		}
		delete(before, name)
	}
	changes.Removed = slices.Sorted(maps.Keys(before))
	return changes, err
}

// documentDigests returns a digest of each document's passages, by its name.
func (w Workspace) documentDigests(ctx context.Context, version int64) (map[string]uint64, error) {
	digests := map[string]uint64{}
	return digests, each(ctx, w.db.read, func(rows *sql.Rows) error {
		var name, hash string
		err := rows.Scan(&name, &hash)
		digests[name] = eval.ExtendDigest(digests[name], hash)
		return err
	}, `SELECT document, hash FROM passages WHERE id >= ? AND id < ? ORDER BY id`, version*idsPerVersion, (version+1)*idsPerVersion)
}

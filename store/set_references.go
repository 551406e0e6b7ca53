package store

import (
	"context"
	"database/sql"
	"slices"

	"assay/eval"
)

// CountListReferences fills in Set.ListReferences for each set that was stored without it.
// No migration can: SQL does not read Python's lists.
func (db *DB) CountListReferences(ctx context.Context) error {
	sets, err := all(ctx, db.read, scanSet, `SELECT details, id, name FROM sets JOIN set_versions ON set_id = id AND version = 0
		WHERE details ->> '$.roles.reference' IS NOT NULL AND details ->> 'list_references' IS NULL`)
	if err != nil {
		return err
	}
	for _, set := range sets {
		count := 0
		err := each(ctx, db.read, func(rows *sql.Rows) error {
			var cell string
			err := rows.Scan(&cell)
			if eval.IsList(cell) {
				count++
			}
			return err
		}, `SELECT cells ->> ?1 FROM rows WHERE id >= ?2 AND id < ?2 + ?3 AND instr(cells ->> ?1, '[')`,
			slices.Index(set.Columns, set.Roles.Reference), set.ID*idsPerSet, set.Rows)
		if err != nil {
			return err
		}
		_, err = db.write.ExecContext(ctx, `UPDATE set_versions SET details = json_set(details, '$.list_references', ?)
			WHERE set_id = ? AND version = 0`, count, set.ID)
		if err != nil {
			return err
		}
	}
	return nil
}

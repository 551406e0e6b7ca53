package store

import "context"

// NoSetDeletedYet is true only where that is certain: there is no account, or there has never been a set.
func (db *DB) NoSetDeletedYet(ctx context.Context) (bool, error) {
	return one(ctx, db.read, value[bool], `SELECT NOT EXISTS (SELECT 1 FROM users)
		OR NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = 'sets')`)
}

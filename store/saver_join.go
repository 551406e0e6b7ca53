package store

import "database/sql"

// join runs do in the next shared commit, and returns once that is on disk. Many people saving at once then wait
// for the disk once. If do fails, its own writes are undone and the others' stand.
func (s *saver) join(do func(*sql.Tx) error) error {
	var refused error
	err := s.save(&saveRequest{saved: make(chan error, 1), write: func(tx *sql.Tx) error {
		if _, err := tx.Exec(`SAVEPOINT joined`); err != nil {
			return err
		}
		end := `RELEASE joined`
		if refused = do(tx); refused != nil {
			end = `ROLLBACK TO joined; RELEASE joined`
		}
		_, err := tx.Exec(end)
		return err
	}})
	if refused != nil {
		return refused
	}
	return err
}

package store

import (
	"context"
	"database/sql"
	"sync"
)

// maxPrepared bounds the statements that are kept, since a few queries have the name of an index in their text.
const maxPrepared = 256

// preparedPool is a pool of connections that parses each query once. Parsing a short query takes longer than running it.
type preparedPool struct {
	*sql.DB

	mu         sync.Mutex
	statements map[string]*sql.Stmt
}

// QueryContext is that of sql.DB, through the query's prepared statement.
func (p *preparedPool) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	p.mu.Lock()
	statement, full := p.statements[query], len(p.statements) >= maxPrepared
	p.mu.Unlock()
	if statement == nil && full {
		return p.DB.QueryContext(ctx, query, args...)
	}
	if statement == nil {
		// This may wait for a connection, so the lock is not held.
		fresh, err := p.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		statement = p.keep(query, fresh)
	}
	return statement.QueryContext(ctx, args...)
}

// keep returns the statement to use for a query: fresh, unless another caller was quicker.
func (p *preparedPool) keep(query string, fresh *sql.Stmt) *sql.Stmt {
	p.mu.Lock()
	defer p.mu.Unlock()
	if kept := p.statements[query]; kept != nil {
		_ = fresh.Close() // nothing has used it
		return kept
	}
	p.statements[query] = fresh
	return fresh
}

package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"baton/backend/store/db"
)

// maxLogBytes is the size to which the write-ahead log is cut back after a large transaction.
const maxLogBytes = 8 << 20

// writer is this process's one writing connection. It prepares each statement once, on first use,
// and lets none be cancelled: that would cost a goroutine each, and tear a commit for no gain.
type writer struct {
	mu         sync.Mutex
	conn       *sql.Conn
	queries    *db.Queries
	statements map[string]*sql.Stmt
	synced     bool
}

func newWriter(ctx context.Context, pool *sql.DB) (*writer, error) {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	w := &writer{conn: conn, statements: map[string]*sql.Stmt{}}
	w.queries = db.New(w)
	if _, err := conn.ExecContext(ctx, fmt.Sprintf("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = %d", maxLogBytes)); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return w, nil
}

func (w *writer) transact(ctx context.Context, synced bool, write func(*db.Queries) error) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := w.setSynced(ctx, synced); err != nil {
		return err
	}
	if _, err := w.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return fmt.Errorf("write to the database: %w", err)
	}
	err := write(w.queries)
	if err == nil {
		if _, err = w.ExecContext(ctx, "COMMIT"); err == nil {
			return nil
		}
		err = fmt.Errorf("write to the database: %w", err)
	}
	_, _ = w.ExecContext(ctx, "ROLLBACK") // after some errors SQLite has rolled back by itself
	return err
}

func (w *writer) setSynced(ctx context.Context, synced bool) error {
	if synced == w.synced {
		return nil
	}
	level := "NORMAL"
	if synced {
		level = "FULL"
	}
	// Not a kept statement: this pragma acts when it is prepared.
	if _, err := w.conn.ExecContext(ctx, "PRAGMA synchronous = "+level); err != nil {
		return err
	}
	w.synced = synced
	return nil
}

// compact gives free pages, and the write-ahead log, back to the disk.
func (w *writer) compact(ctx context.Context) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := w.conn.ExecContext(ctx, "PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)")
	return err
}

func (w *writer) close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	var errs []error
	for _, statement := range w.statements {
		errs = append(errs, statement.Close())
	}
	return errors.Join(append(errs, w.conn.Close())...)
}

func (w *writer) PrepareContext(_ context.Context, query string) (*sql.Stmt, error) {
	statement := w.statements[query]
	if statement == nil {
		var err error
		if statement, err = w.conn.PrepareContext(context.Background(), query); err != nil { //nolint:contextcheck // see writer
			return nil, err
		}
		w.statements[query] = statement
	}
	return statement, nil
}

func (w *writer) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := w.PrepareContext(ctx, query) //nolint:sqlclosecheck // kept until close
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(context.WithoutCancel(ctx), args...)
}

func (w *writer) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := w.PrepareContext(ctx, query) //nolint:sqlclosecheck // kept until close
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(context.WithoutCancel(ctx), args...)
}

func (w *writer) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return w.conn.QueryRowContext(context.WithoutCancel(ctx), query, args...)
}

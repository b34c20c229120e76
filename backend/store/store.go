// Package store keeps executions in SQLite. An event, the commands that follow from it and the
// projections that lists read are committed together or not at all, and every commit survives the
// death of its process. A commit made for a person is also synced, so it survives a power cut.
//
// Any number of processes may share a store. Each may append to any execution's log: a write
// first folds in what others have written, so all of them see one order of events.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"baton/backend/artifact"
	"baton/backend/store/db"
	"baton/migrations"
)

// FileName is the name of the database within the data directory.
const FileName = "baton.db"

// Store is the database and the contents that it refers to. It is safe for concurrent use.
type Store struct {
	Contents *artifact.Store

	path   string
	users  *flock.Flock
	pool   *sql.DB
	writer *writer
}

// Open opens the store in a data directory, creating or upgrading it as needed.
func Open(ctx context.Context, dir string) (*Store, error) {
	path := filepath.Join(dir, FileName)
	s := &Store{Contents: artifact.NewStore(filepath.Join(dir, "contents")), path: path, users: flock.New(path+usersSuffix, flock.SetFlag(os.O_CREATE|os.O_RDWR))}
	var err error
	if s.pool, err = connect(path); err != nil {
		return nil, err
	}
	if err = s.open(ctx); err == nil {
		return s, nil
	}
	switch {
	case isDamage(err):
		err = diagnose(path, err)
	case errors.Is(err, fs.ErrPermission) || hasCode(err, codes.SQLITE_READONLY, codes.SQLITE_PERM):
		err = fmt.Errorf("Baton may not write in %s. Make that folder and its files yours and writable; what Baton had recorded is safe", dir)
	default:
		err = fmt.Errorf("open %s: %w", path, err)
	}
	return nil, errors.Join(err, s.pool.Close(), s.users.Close())
}

func (s *Store) open(ctx context.Context) (err error) {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	// SQLite would open it for reading, and leave files beside it that cannot be written either.
	if info, err := os.Stat(s.path); err == nil && info.Mode()&0o200 == 0 {
		return fs.ErrPermission
	}
	if err := s.users.RLock(); err != nil {
		return err
	}
	if err := vet(ctx, s.pool, s.path); err != nil {
		return err
	}
	if err := migrate(ctx, s.pool, s.path, migrations.Files); err != nil {
		return err
	}
	s.writer, err = newWriter(ctx, s.pool)
	return err
}

func hasCode(err error, primaries ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(primaries, failure.Code()&0xff)
}

func connect(path string) (*sql.DB, error) {
	// Without fullfsync, a sync on macOS stops at the drive's cache.
	pragmas := url.Values{"_pragma": {"busy_timeout(30000)", "foreign_keys(1)", "fullfsync(1)"}}
	return sql.Open("sqlite", "file:"+url.PathEscape(path)+"?"+pragmas.Encode())
}

// Close closes the database.
func (s *Store) Close() error { return errors.Join(s.writer.close(), s.pool.Close(), s.users.Close()) }

// Queries runs statements that each read on their own.
func (s *Store) Queries() *db.Queries { return db.New(s.pool) }

// Read runs queries against one moment of the database.
func (s *Store) Read(ctx context.Context, read func(*db.Queries) error) error {
	tx, err := s.pool.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	return read(db.New(tx))
}

// Write runs queries in one transaction, which is on disk when it returns.
func (s *Store) Write(ctx context.Context, write func(*db.Queries) error) error {
	return s.writer.transact(ctx, true, write)
}

// Pulse tells whether anything has been committed, by any process.
type Pulse struct {
	conn    *sql.Conn
	version int64
}

// Pulse returns a Pulse, which the caller closes.
func (s *Store) Pulse(ctx context.Context) (*Pulse, error) {
	conn, err := s.pool.Conn(ctx)
	if err != nil {
		return nil, err
	}
	p := &Pulse{conn: conn}
	if _, err := p.Moved(ctx); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return p, nil
}

// Moved reports whether there has been a commit since the last call.
func (p *Pulse) Moved(ctx context.Context) (bool, error) {
	before := p.version
	err := p.conn.QueryRowContext(context.WithoutCancel(ctx), "PRAGMA data_version").Scan(&p.version)
	return p.version != before, err
}

// Close gives up the Pulse's connection.
func (p *Pulse) Close() error { return p.conn.Close() }

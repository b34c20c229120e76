package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

// migrate brings the database at path up to the latest of the migrations in files.
func migrate(ctx context.Context, pool *sql.DB, path string, files fs.FS) error {
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()

	var pages int
	if err := pool.QueryRowContext(ctx, "PRAGMA page_count").Scan(&pages); err != nil {
		return err
	}
	if pages == 0 {
		if _, err := pool.ExecContext(ctx, "PRAGMA auto_vacuum = INCREMENTAL"); err != nil {
			return err
		}
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, pool, files)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err == nil && current > latest {
		return fmt.Errorf("it was written by a newer Baton (format %d, and this one reads up to %d), and is untouched; upgrade Baton", current, latest)
	}
	if err == nil {
		// A backup that was put back by hand has no write-ahead log.
		_, err = pool.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	}
	switch {
	case err != nil || current == latest:
		return err
	case current == 0:
		_, err = provider.Up(ctx)
		return err
	}

	backup := fmt.Sprintf("%s.format-%d.%s.backup", path, current, time.Now().Format("20060102-150405.000"))
	if err := copyDatabase(ctx, pool, backup); err != nil {
		return fmt.Errorf("it needs upgrading, and could not be backed up first: %w", err)
	}
	if err := tryOnCopy(ctx, pool, path+".trial", files); err != nil {
		return fmt.Errorf("upgrading it failed: %w. Your data is as it was, and is also backed up in %s", err, backup)
	}
	if _, err := provider.Up(ctx); err != nil {
		return fmt.Errorf("upgrading it failed: %w. Your data as it was is backed up in %s", err, backup)
	}
	return nil
}

// tryOnCopy migrates a copy. Each migration commits by itself, so a failure in the real database
// could leave it in a format that neither this Baton nor the one before reads.
func tryOnCopy(ctx context.Context, pool *sql.DB, path string, files fs.FS) (err error) {
	if err := removeDatabase(path); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, removeDatabase(path)) }()
	if err := copyDatabase(ctx, pool, path); err != nil {
		return err
	}
	return withDatabase(path, func(trial *sql.DB) error {
		provider, err := goose.NewProvider(goose.DialectSQLite3, trial, files)
		if err == nil {
			_, err = provider.Up(ctx)
		}
		return err
	})
}

func copyDatabase(ctx context.Context, pool *sql.DB, to string) error {
	_, err := pool.ExecContext(ctx, "VACUUM INTO ?", to)
	return err
}

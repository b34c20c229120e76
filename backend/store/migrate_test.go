package store

import (
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/require"

	"baton/migrations"
)

// future is the real migrations, and then these.
func future(t *testing.T, statements ...string) fs.FS {
	t.Helper()
	files := fstest.MapFS{}
	names, err := fs.Glob(migrations.Files, "*.sql")
	require.NoError(t, err)
	for _, name := range names {
		data, err := migrations.Files.ReadFile(name)
		require.NoError(t, err)
		files[name] = &fstest.MapFile{Data: data}
	}
	for i, statement := range statements {
		files["9000"+string(rune('1'+i))+"_later.sql"] = &fstest.MapFile{Data: []byte("-- +goose Up\n" + statement + ";")}
	}
	return files
}

// withProject returns the path of a closed database that holds one project.
func withProject(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "a folder? #1 100%")
	s, err := Open(t.Context(), dir)
	require.NoError(t, err)
	_, err = s.pool.ExecContext(t.Context(), "INSERT INTO projects VALUES ('/shop', 1)")
	require.NoError(t, err)
	require.NoError(t, s.Close())
	return filepath.Join(dir, FileName)
}

func upgrade(t *testing.T, path string, files fs.FS) error {
	t.Helper()
	pool, err := connect(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, pool.Close()) }()
	return migrate(t.Context(), pool, path, files)
}

func project(t *testing.T, path string) (dir string) {
	t.Helper()
	pool, err := connect(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, pool.Close()) }()
	require.NoError(t, pool.QueryRowContext(t.Context(), "SELECT dir FROM projects").Scan(&dir))
	return dir
}

func bytesOf(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return data
}

func TestMigrating(t *testing.T) {
	const rename = "UPDATE projects SET dir = dir || '/new'"

	t.Run("BacksUpFirst", func(t *testing.T) {
		path := withProject(t)
		require.NoError(t, upgrade(t, path, future(t, rename)))
		require.Equal(t, "/shop/new", project(t, path))
		backups, err := fs.Glob(os.DirFS(filepath.Dir(path)), "*.backup")
		require.NoError(t, err)
		require.Len(t, backups, 1)
		require.Equal(t, "/shop", project(t, filepath.Join(filepath.Dir(path), backups[0])))
	})
	t.Run("ThatFailsPartWayLeavesTheDataAndNamesTheBackup", func(t *testing.T) {
		path := withProject(t)
		before := bytesOf(t, path)
		err := upgrade(t, path, future(t, rename, "DROP TABLE nothing_like_it"))
		require.ErrorContains(t, err, "as it was")
		require.Equal(t, before, bytesOf(t, path))
		require.Equal(t, "/shop", project(t, regexp.MustCompile(`backed up in (.*)$`).FindStringSubmatch(err.Error())[1]))
	})
	t.Run("RefusesANewerDatabaseUntouched", func(t *testing.T) {
		path := withProject(t)
		require.NoError(t, upgrade(t, path, future(t, rename)))
		before := bytesOf(t, path)
		_, err := Open(t.Context(), filepath.Dir(path))
		require.ErrorContains(t, err, "newer Baton")
		require.Equal(t, before, bytesOf(t, path))
	})
	t.Run("RefusesAFileThatIsNoDatabaseUntouched", func(t *testing.T) {
		path := filepath.Join(t.TempDir(), FileName)
		require.NoError(t, os.WriteFile(path, []byte("somebody's notes, and quite long enough"), 0o600))
		_, err := Open(t.Context(), filepath.Dir(path))
		require.ErrorContains(t, err, path)
		require.Contains(t, string(bytesOf(t, path)), "somebody's notes")
	})
	t.Run("HappensOnceWhenSeveralStartTogether", func(t *testing.T) {
		dir, errs := t.TempDir(), make([]error, 8)
		var openers sync.WaitGroup
		for i := range errs {
			openers.Go(func() {
				s, err := Open(t.Context(), dir)
				if errs[i] = err; err == nil {
					errs[i] = s.Close()
				}
			})
		}
		openers.Wait()
		require.Equal(t, make([]error, 8), errs)
	})
}

func TestADatabaseWithoutAWriteAheadLogGetsOne(t *testing.T) {
	path := withProject(t)
	require.NoError(t, withDatabase(path, func(pool *sql.DB) error {
		_, err := pool.ExecContext(t.Context(), "PRAGMA journal_mode = DELETE")
		return err
	}))
	s, err := Open(t.Context(), filepath.Dir(path))
	require.NoError(t, err)
	defer func() { require.NoError(t, s.Close()) }()
	var mode string
	require.NoError(t, s.pool.QueryRowContext(t.Context(), "PRAGMA journal_mode").Scan(&mode))
	require.Equal(t, "wal", mode)
}

//go:build linux

package soak

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"baton/backend/service"
)

// spoil overwrites the first page of a table.
func (h *home) spoil(table string) {
	database, err := sql.Open("sqlite", h.database())
	require.NoError(h.t, err)
	var page, size int
	require.NoError(h.t, database.QueryRowContext(h.t.Context(),
		"SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = ?", table).Scan(&page, &size))
	require.NoError(h.t, database.Close())
	content := h.read(h.database())
	h.write(h.database(), content[:(page-1)*size]+strings.Repeat("?", size)+content[page*size:])
}

func (h *home) backup(name string) string { return filepath.Join(h.data, "backups", name+".db") }

// age makes the next backup due.
func (h *home) age() {
	then := time.Now().Add(-time.Hour)
	require.NoError(h.t, os.Chtimes(h.backup("latest"), then, then))
}

// atSignOff is a job whose first decision is in the latest backup, and not in the one before.
func atSignOff(t *testing.T) *job {
	t.Parallel()
	j := checks(t, false)
	j.calmly(j.next())
	j.age()
	j.calmly(j.next())
	require.FileExists(t, j.backup("previous"))
	return j
}

func TestADamagedDatabase(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(*job){
		"WithItsHeaderOverwritten": func(j *job) { j.write(j.database(), "A note, saved here."+j.read(j.database())[19:]) },
		"CutInHalf":                func(j *job) { whole := j.read(j.database()); j.write(j.database(), whole[:len(whole)/2]) },
		"Emptied":                  func(j *job) { j.write(j.database(), "") },
		"WithAPageOverwritten":     func(j *job) { j.spoil("attempts") },
	} {
		t.Run(name, func(t *testing.T) {
			j := atSignOff(t)
			require.Contains(t, j.run("storage", "restore").stderr.String(), "is sound, so nothing was restored")
			damage(j)
			damaged := j.read(j.database())

			shown := j.run("show", j.execution.ID)
			require.Equal(t, 1, shown.code())
			require.Regexp(t, "is damaged.*`baton storage restore`, which keeps the damaged file", shown.stderr.String())
			diagnosis := query[service.Diagnosis](j.home, "doctor")
			require.False(t, diagnosis.OK)
			require.Contains(t, j.run("list").stderr.String(), "goes back to the backup of 2", "once it is known, nothing works on it")

			restored := query[service.RestoredDatabase](j.home, "storage", "restore")
			require.Equal(t, damaged, j.read(filepath.Join(restored.Kept, "baton.db")))
			require.FileExists(t, filepath.Join(restored.Kept, "baton.db"))
			j.look()
			j.seeThrough(j.calmly)
			j.report("Damaged databases")
			figures.add("Damaged databases", 1)
		})
	}

	t.Run("IsFoundByTheNextBackupAndReplacesNone", func(t *testing.T) {
		j := atSignOff(t)
		j.spoil("drafts") // which no execution reads
		j.age()
		sound := j.read(j.backup("latest"))
		require.Zero(t, j.run(j.next().args...).code())
		require.Equal(t, sound, j.read(j.backup("latest")))
		require.Contains(t, j.run("list").stderr.String(), "is damaged")
	})

	t.Run("GoesBackFurtherIfTheBackupIsDamagedToo", func(t *testing.T) {
		j := atSignOff(t)
		for _, file := range []string{j.database(), j.backup("latest")} {
			j.write(file, strings.Repeat("?", 8192))
		}
		require.NotNil(t, query[service.RestoredDatabase](j.home, "storage", "restore").Backup)
		require.Equal(t, "first", query[[]service.Review](j.home, "reviews")[0].Node)

		for _, file := range []string{j.database(), j.backup("previous")} {
			j.write(file, "")
		}
		require.Nil(t, query[service.RestoredDatabase](j.home, "storage", "restore").Backup)
		require.Empty(t, query[[]service.ExecutionSummary](j.home, "list"))
	})
}

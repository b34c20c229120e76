//go:build unix

package projectdocs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"baton/backend/projectdocs"
)

// FuzzList holds that no doc.json brings in a file from outside or passes the largest budgets, and
// that a list which is saved over one is what is read next.
func FuzzList(f *testing.F) {
	f.Add([]byte(`{"files": ["a.md", "../outside/secret.md", "link.md", "./a.md"], "budgets": {"fileKB": 1e30, "totalKB": 0.5}, "root": "x"}`))
	f.Add([]byte("\ufeff{\"Files\": [\".\\\\a.md\"],\r\n\"Budgets\": {\"filekb\": 2, \"FILEKB\": 3, \"totalKB\": 4, \"TotalKB\": 5}}"))
	dir := project(f, files{list: "", "a.md": "a", "link.md": "->../outside/secret.md"})
	f.Fuzz(func(t *testing.T, file []byte) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, list), file, 0o600))
		set, listed, err := projectdocs.Load(dir, projectdocs.Budgets{})
		require.NoError(t, err)
		require.LessOrEqual(t, set.Budgets.FileKB, projectdocs.MaxFileKB)
		require.LessOrEqual(t, set.Budgets.TotalKB, projectdocs.MaxTotalKB)
		for _, document := range set.Documents {
			require.Contains(t, []string{"", "a"}, document.Text, document.Path)
		}
		wanted := projectdocs.List{Files: []string{"a.md"}, Budgets: projectdocs.Budgets{FileKB: 9}, Version: listed.Version}
		if projectdocs.Save(dir, wanted) == nil {
			_, listed = load(t, dir)
			require.Equal(t, []any{wanted.Files, wanted.Budgets}, []any{listed.Files, listed.Budgets})
		}
	})
}

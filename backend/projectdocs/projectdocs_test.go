//go:build unix

package projectdocs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"baton/backend/projectdocs"
)

const list = projectdocs.ListPath

type files map[string]string

// project makes a folder of these files, beside a folder named outside. A text that begins with -> is a link.
func project(tb testing.TB, contents files) string {
	tb.Helper()
	dir := filepath.Join(tb.TempDir(), "project")
	require.NoError(tb, os.Mkdir(dir, 0o700))
	contents["../outside/secret.md"] = "SECRET"
	contents["../outside/doc.json"] = `{"files": ["SECRET.md"]}`
	for name, text := range contents {
		path := filepath.Join(dir, name)
		require.NoError(tb, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, ok := strings.CutPrefix(text, "->"); ok {
			require.NoError(tb, os.Symlink(strings.Replace(target, "DIR", dir, 1), path))
		} else {
			require.NoError(tb, os.WriteFile(path, []byte(text), 0o600))
		}
	}
	return dir
}

func load(tb testing.TB, dir string) (projectdocs.Set, projectdocs.List) {
	tb.Helper()
	set, listed, err := projectdocs.Load(dir, projectdocs.Budgets{})
	require.NoError(tb, err)
	require.NotContains(tb, fmt.Sprint(set, listed), "SECRET")
	return set, listed
}

// story is a set's documents as path:status, and then the codes of its remarks.
func story(set projectdocs.Set) string {
	var parts []string
	for _, d := range set.Documents {
		parts = append(parts, d.Path+":"+string(d.Status))
	}
	for _, remark := range set.Remarks {
		parts = append(parts, "!"+remark.Code)
	}
	return strings.Join(parts, " ")
}

func TestEachBudgetComesFromTheListThenTheSettingsThenTheDefault(t *testing.T) {
	for budgets, want := range map[string]string{
		`null`:                             "{8 20} ",
		`{"fileKB": 4}`:                    "{4 20} ",
		`{"totalKB": 64, "other": 1}`:      "{8 64} ",
		`{"fileKB": 0, "totalKB": -1}`:     "{8 20} ignored ignored",
		`{"fileKB": "4"}`:                  "{8 20} ignored",
		`[4]`:                              "{8 20} ignored",
		`{"fileKB": 2.9, "totalKB": 0.5}`:  "{2 1} clamped clamped",
		`{"fileKB": 1e30, "totalKB": 513}`: "{128 512} clamped clamped",
		`{"filekb": 4}`:                    "{4 20} ",
		`{"file_kb": 4}`:                   "{8 20} misspelt",
	} {
		dir := project(t, files{list: `{"files": ["a.md"], "budgets": ` + budgets + `}`, "a.md": "a"})
		set, _, err := projectdocs.Load(dir, projectdocs.Budgets{TotalKB: 20})
		require.NoError(t, err)
		remarks := strings.TrimSpace(strings.NewReplacer("a.md:full", "", "!", "").Replace(story(set)))
		assert.Equal(t, want, fmt.Sprint(set.Budgets, " ", remarks), budgets)
	}
}

func TestFilesSpendTheBudgetInOrder(t *testing.T) {
	line := strings.Repeat("x", 99) + "\n"
	set, _ := load(t, project(t, files{
		list:       `{"files": ["exact.md", "lines.md", "wide.md", "rest.md", "late.md"], "budgets": {"fileKB": 1, "totalKB": 4}}`,
		"exact.md": strings.Repeat("x", 1024), "lines.md": strings.Repeat(line, 1e5), "wide.md": "#\n" + strings.Repeat("规", 999),
		"rest.md": strings.Repeat("x", 600), "late.md": "x",
	}))
	require.Equal(t, "exact.md:full lines.md:truncated wide.md:truncated rest.md:full late.md:over-budget", story(set))
	assert.Equal(t, strings.Repeat(line, 10), set.Documents[1].Text, "a cut moves back to a line's end")
	assert.Equal(t, "#\n"+strings.Repeat("规", 340), set.Documents[2].Text, "unless that loses half, and it splits no character")
	assert.Equal(t, 1024+1000+1022+600, set.Used)
	assert.Len(t, set.Shortfalls(), 3)

	set, _ = load(t, project(t, files{list: `{"files": ["a.md", "b.md"], "budgets": {"totalKB": 1}}`, "a.md": line, "b.md": strings.Repeat("x", 999)}))
	assert.Len(t, set.Documents[1].Text, 924, "the last gets what is left")
}

func TestAFaultyEntryIsNamedAndCostsTheOthersNothing(t *testing.T) {
	for entry, want := range map[string]string{
		`\t.\\docs\\B.MD\u0020`: "docs/B.MD:full", "near.md": "near.md:full", "absolute.md": "absolute.md:full",
		"./a.md": "a.md:duplicate", "twin.md": "twin.md:duplicate", "": ":empty", "gone.md": "gone.md:missing", "docs/*.md": "docs/*.md:missing",
		".env": ".env:not-markdown", "env.md": "env.md:not-markdown", "folder.md": "folder.md:not-markdown", "pipe.md": "pipe.md:not-markdown",
		"latin.md": "latin.md:unreadable", "loop.md": "loop.md:unreadable",
		"../outside/secret.md": "../outside/secret.md:outside", "docs/../a.md": "docs/../a.md:outside", "/a.md": "/a.md:outside",
		`C:\\a.md`: "C:/a.md:outside", "far.md": "far.md:outside", "out/secret.md": "out/secret.md:outside",
	} {
		dir := project(t, files{
			list: `{"files": ["a.md", "` + entry + `"]}`, "a.md": "a", "docs/B.MD": "b", ".env": "SECRET", "folder.md/x": "", "latin.md": "caf\xe9",
			"near.md": "->docs/B.MD", "absolute.md": "->DIR/docs/B.MD", "twin.md": "->a.md", "env.md": "->.env", "loop.md": "->loop.md",
			"far.md": "->../outside/secret.md", "out": "->DIR/../outside",
		})
		require.NoError(t, syscall.Mkfifo(filepath.Join(dir, "pipe.md"), 0o600))
		set, _ := load(t, dir)
		assert.Equal(t, "a.md:full "+want, story(set))
	}
}

func TestABrokenListIsNamedAndHasNoFallback(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"files\": [\"a.md\",]\n}":         "not valid JSON at line 2",
		`{"files": ["a.md"], "files": ["b.md"]}`: "duplicate",
		`{"files": ["a.md"]} {}`:                 "not valid JSON",
		"":                                       "not valid JSON at line 1",
		`["a.md"]`:                               "lists no files",
		`null`:                                   "lists no files",
		`{"files": []}`:                          "lists no files",
		`{"files": "a.md"}`:                      "lists no files",
		`{"files": [` + strings.Repeat(`"a.md",`, 200) + `"a.md"]}`: "at most 200",
		strings.Repeat(" ", 300<<10):                                "over 256 KB",
		"->../../outside/doc.json":                                  "outside the project",
		"->nowhere":                                                 "cannot be read",
	} {
		set, _ := load(t, project(t, files{list: text, "a.md": "a", ".trellis/spec/index.md": "rules"}))
		require.Equal(t, projectdocs.Broken, set.Source, want)
		assert.Empty(t, set.Documents)
		assert.Contains(t, set.Remarks[0].Message, want)
		assert.Contains(t, set.Remarks[0].Message, list)
	}
	set, _ := load(t, project(t, files{".trellis": "->../outside"}))
	assert.Equal(t, ".trellis cannot be read: it leads outside the project.", set.Remarks[0].Message)
}

func TestFilesSavedOnWindowsReadTheSame(t *testing.T) {
	windows := func(text string) string {
		saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		require.NoError(t, err)
		return saved
	}
	rules := strings.Repeat("\n", 8<<10-6) + "规则"
	set, _ := load(t, project(t, files{list: windows("{\n\"files\": [\"a.md\", \"b.md\"]}"), "a.md": windows(rules), "b.md": "\ufeff" + rules}))
	require.Equal(t, "a.md:full b.md:full", story(set))
	assert.Equal(t, []string{rules, rules}, []string{set.Documents[0].Text, set.Documents[1].Text})
}

func TestWithoutAListTheSpecIsNamed(t *testing.T) {
	spec := func(contents files) (projectdocs.Set, string) {
		nested := files{".trellis/tasks/x/prd.md": ""}
		for name, text := range contents {
			nested[".trellis/spec/"+name] = text
		}
		set, _ := load(t, project(t, nested))
		return set, strings.NewReplacer(".trellis/spec/", "", ":named", "").Replace(story(set))
	}
	t.Run("nested indexes come first, then the shallower, then by name", func(t *testing.T) {
		set, told := spec(files{"index.md": "x", "a.md": "", "g/b.md": "", "g/index.md": "", "a/cli/index.md": "", ".draft.md": "", ".old/x.md": "", "x.txt": ""})
		assert.Equal(t, "g/index.md a/cli/index.md a.md index.md g/b.md", told)
		assert.Equal(t, []any{projectdocs.Spec, 0}, []any{set.Source, set.Used})
	})
	t.Run("links out of the project are not followed", func(t *testing.T) {
		_, told := spec(files{"far.md": "->DIR/../outside/secret.md", "out": "->DIR/../outside"})
		assert.Equal(t, "far.md:outside !unreadable", told)
	})
	t.Run("each limit is remarked on", func(t *testing.T) {
		_, told := spec(files{"a/b/c/near.md": "", "a/b/c/d/far.md": ""})
		assert.Equal(t, "a/b/c/near.md !partial", told)
		for pattern, kept := range map[string]int{"%d.md": 40, "%d/a.md": 23} {
			many := files{}
			for i := range 41 {
				many[fmt.Sprintf(pattern, i)] = ""
			}
			set, told := spec(many)
			assert.Len(t, set.Documents, kept)
			assert.Contains(t, told, "!partial")
		}
	})
	t.Run("with neither there is nothing", func(t *testing.T) {
		set, _ := spec(nil)
		assert.Equal(t, projectdocs.None, set.Source)
		assert.False(t, projectdocs.Present(t.TempDir()))
	})
}

func TestSaving(t *testing.T) {
	saved := func(dir string) string {
		data, _ := os.ReadFile(filepath.Join(dir, list))
		return string(data)
	}
	t.Run("keeps unknown fields, in their order and to the digit", func(t *testing.T) {
		dir := project(t, files{"a.md": "", "docs/<b>.md": "", list: "->../team.json", "team.json": "\ufeff" +
			`{"id": 12345678901234567890.0, "budgets": {"note": "规", "fileKB": 4}, "files": ["a.md"], "root": "rules"}`})
		_, edit := load(t, dir)
		edit.Files, edit.Budgets = []string{`.\docs\<b>.md`, "a.md"}, projectdocs.Budgets{TotalKB: 16}
		require.NoError(t, projectdocs.Save(dir, edit))
		assert.Equal(t, strings.Split(`{
  "id": 12345678901234567890.0,
  "budgets": {
    "note": "规",
    "totalKB": 16
  },
  "files": [
    "docs/<b>.md",
    "a.md"
  ],
  "root": "rules"
}
`, "\n"), strings.Split(saved(dir), "\n"))
		_, err := os.Readlink(filepath.Join(dir, list))
		require.NoError(t, err, "a link stays one")
		require.ErrorIs(t, projectdocs.Save(dir, edit), projectdocs.ErrChanged)
		require.ErrorIs(t, projectdocs.Delete(dir, edit.Version), projectdocs.ErrChanged)
	})
	t.Run("creates the list, and deleting it leaves the documents", func(t *testing.T) {
		dir := project(t, files{"a.md": ""})
		require.NoError(t, projectdocs.Save(dir, projectdocs.List{Files: []string{"a.md"}}))
		assert.JSONEq(t, `{"files": ["a.md"]}`, saved(dir))
		_, created := load(t, dir)
		require.NoError(t, projectdocs.Delete(dir, created.Version))
		assert.NoFileExists(t, filepath.Join(dir, list))
		assert.FileExists(t, filepath.Join(dir, "a.md"))
	})
	t.Run("refuses with nothing changed", func(t *testing.T) {
		good := []string{"a.md"}
		for want, c := range map[string]struct {
			on   files
			edit projectdocs.List
		}{
			"at least one":        {files{}, projectdocs.List{}},
			"does not exist":      {files{}, projectdocs.List{Files: []string{"b.md"}}},
			"twice":               {files{}, projectdocs.List{Files: []string{"a.md", "./a.md"}}},
			"from 1 to 128":       {files{}, projectdocs.List{Files: good, Budgets: projectdocs.Budgets{FileKB: 129}}},
			"not valid JSON":      {files{list: `{"mine": 1,`}, projectdocs.List{Files: good}},
			"outside the project": {files{".trellis": "->../outside"}, projectdocs.List{Files: good}},
		} {
			c.on["a.md"] = ""
			dir := project(t, c.on)
			_, current := load(t, dir)
			before := saved(dir)
			c.edit.Version = current.Version
			require.ErrorContains(t, projectdocs.Save(dir, c.edit), want)
			assert.Equal(t, before, saved(dir), want)
		}
	})
}

func BenchmarkLoad(b *testing.B) {
	for _, count := range []int{4, 200} {
		contents, names := files{}, make([]string, count)
		for i := range names {
			names[i] = fmt.Sprintf("docs/%d.md", i)
			contents[names[i]] = strings.Repeat("A rule.\n", 1<<17)
		}
		contents[list] = `{"files": ["` + strings.Join(names, `", "`) + `"]}`
		dir := project(b, contents)
		b.Run(fmt.Sprint(count, " files of 1 MB"), func(b *testing.B) {
			for b.Loop() {
				_, _, _ = projectdocs.Load(dir, projectdocs.Budgets{})
			}
		})
	}
}

package isolation

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"baton/backend/workspace/snapshot/snapshottest"
)

func (r *rig) propose() Setup {
	setup, err := Propose(r.Context(), r.project)
	require.NoError(r, err)
	return setup
}

func TestPropose(t *testing.T) {
	t.Parallel()

	t.Run("is empty if nothing is installed", func(t *testing.T) {
		assert.True(t, committed(t, files{"package.json": "{}", "pnpm-lock.yaml": "", ".env.example": ""}).propose().Empty())
	})

	for kind, open := range map[string]func(testing.TB, files) *rig{"a repository": committed, "a plain folder": plain} {
		t.Run("finds ignored settings and installed dependencies in "+kind, func(t *testing.T) {
			setup := open(t, files{
				".gitignore": "node_modules\n.env\n.env.local\ndist/\n", ".env": "", ".env.example": "", "dist/.env": "",
				"web/package.json": `{"scripts": {"test": "t", "postinstall": "node gen.js"}}`, "web/package-lock.json": "", "web/.env.local": "",
				"web/node_modules/a/.env": "", "web/ui/package.json": "{}", "web/ui/node_modules/b": "",
				"my api/uv.lock": "", "my api/pyproject.toml": "", "my api/.venv/pyvenv.cfg": "", "my api/.venv/.gitignore": "*",
			}).propose()
			assert.Equal(t, `Copy these ignored files:
    .env
    web/.env.local
Run:
    cd './my api' && uv sync --link-mode=copy
    cd ./web && `+npmInstall+`
Installing runs these scripts of the project:
    web/package.json, postinstall: node gen.js`, setup.String())
		})
	}

	t.Run("the project's script replaces the commands, and runs as it was confirmed", func(t *testing.T) {
		r := plain(t, files{
			".gitignore": "node_modules\n", "package.json": "{}", "node_modules/a": "",
			scriptPath: "\ufeff#!/usr/bin/env bash\r\n[[ -f package.json ]] && echo confirmed > made.txt\r\n",
		})
		confirmed := r.propose()
		assert.Equal(t, []string{"/usr/bin/env bash .baton/setup.sh"}, confirmed.Commands)

		r.write(r.dir, files{scriptPath: "echo other > made.txt # \x1b[2K\n"})
		assert.NotEqual(t, confirmed.String(), r.propose().String())
		assert.NotContains(t, r.propose().String(), "\x1b")
		r.fill("1", confirmed)
		assert.Equal(t, "confirmed\n", r.read(r.work())["made.txt"])
		assert.Empty(t, r.kept())
	})
}

func TestPnpmWorkspace(t *testing.T) {
	t.Parallel()
	tools, err := filepath.Abs("../../../build/tools/dsh")
	require.NoError(t, err)
	pnpm := filepath.Join(tools, "setup/node_modules/pnpm/bin/pnpm.cjs")
	require.FileExists(t, pnpm, "run build/lib/dsh.sh")
	bin := t.TempDir()
	require.NoError(t, os.Symlink(filepath.Join(tools, "node"), filepath.Join(bin, "node")))
	require.NoError(t, os.Symlink(pnpm, filepath.Join(bin, "pnpm")))

	r := plain(t, files{
		".gitignore": "node_modules\n.env\n", ".env": "world", ".npmrc": "offline=true\nupdate-notifier=false\n",
		"package.json": `{"private": true}`, "pnpm-workspace.yaml": "packages: [packages/*]\n",
		"packages/lib/package.json": `{"name": "lib", "version": "1.0.0"}`, "packages/lib/index.js": `module.exports = "hello"`,
		"package/package.json": `{"name": "packed", "version": "1.0.0"}`, "package/index.js": `module.exports = "!"`,
		"packages/app/package.json": `{"name": "app", "scripts": {"build": "node build.js > built.txt"},
			"dependencies": {"lib": "workspace:*", "packed": "file:../../packed.tgz"}}`,
		"packages/app/build.js": `console.log(require("lib"), require("fs").readFileSync("../../.env") + require("packed"))`,
	})
	r.env = append(r.env, "PATH="+bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	r.sh(r.dir, "tar czf packed.tgz package && rm -r package && pnpm install")
	snapshottest.Commit(t, r.dir)
	root, before := r.dir, r.read(r.dir)

	r.fill("1", r.propose())
	r.write(r.work(), files{"packages/app/node_modules/lib/index.js": `module.exports = "goodbye"`, "packages/app/node_modules/packed/index.js": `module.exports = "?"`})
	r.sh(r.work(), "pnpm --filter app build")
	assert.Equal(t, before, r.read(root), "neither a symbolic nor a hard link leads back")
	assert.Equal(t, []string{"packages/app/built.txt", "packages/lib/index.js"}, r.changed(r.merge().Span))
	assert.Equal(t, "goodbye world?\n", r.read(root)["packages/app/built.txt"])

	t.Run("one package of it as the project", func(t *testing.T) {
		r.TB, r.data = t, t.TempDir()
		r.open(filepath.Join(root, "packages", "app"))
		r.fill("1", r.propose())
		r.sh(r.work(), `test "$(node -p 'require("lib")')" = hello`)
	})
}

func TestControls(t *testing.T) {
	t.Parallel()
	r := committed(t, files{"sub/a.txt": ""})
	linked := filepath.Join(t.TempDir(), "linked")
	r.git(r.dir, "worktree", "add", "-q", linked)
	main, other := Controls(r.dir), Controls(filepath.Join(linked, "sub"))

	r.git(linked, "commit", "-q", "--allow-empty", "-m", "Ordinary work")
	assert.Empty(t, other.Changed(Controls(filepath.Join(linked, "sub"))))

	r.git(linked, "config", "core.fsmonitor", "x")
	r.sh(r.dir, "mkdir -p .git/hooks .git/info; mkfifo .git/hooks/pre-push; echo '* filter=x' > .git/info/attributes")
	assert.Equal(t, []string{".git/config", ".git/hooks/pre-push", ".git/info/attributes"}, main.Changed(Controls(r.dir)))
	assert.Contains(t, other.Changed(Controls(filepath.Join(linked, "sub"))), filepath.Join(r.dir, ".git", "config"))
	assert.Empty(t, Controls(t.TempDir()))
}

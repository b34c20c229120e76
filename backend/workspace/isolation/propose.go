package isolation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"mvdan.cc/sh/v3/syntax"

	"baton/backend/workspace"
	"baton/backend/workspace/snapshot"
)

// installer knows one way to install dependencies. Each is told to copy from its cache, since a write
// to a hard link would change the user's dependencies too. pnpm's clone-or-copy still makes such links.
type installer struct {
	installed string // what exists, and is ignored, once they are installed
	manifest  string
	command   string
}

// installers has the preferred one first, among those that fill the same folder.
var installers = []installer{
	{"node_modules", "pnpm-lock.yaml", "pnpm install --prefer-offline --no-frozen-lockfile --package-import-method=copy --config.confirm-modules-purge=false"},
	{"node_modules", "bun.lock", "bun install --backend=copyfile"},
	{"node_modules", "bun.lockb", "bun install --backend=copyfile"},
	{"node_modules", "yarn.lock", "yarn install"},
	{".pnp.cjs", "yarn.lock", "yarn install"},
	{"node_modules", "package-lock.json", npmInstall},
	{"node_modules", "package.json", npmInstall},
	{".venv/pyvenv.cfg", "uv.lock", "uv sync --link-mode=copy"},
	{".venv/pyvenv.cfg", "poetry.lock", venv(".venv") + " && poetry install"},
	{".venv/pyvenv.cfg", "requirements.txt", pip(".venv", "-r requirements.txt")},
	{".venv/pyvenv.cfg", "pyproject.toml", pip(".venv", "-e .")},
	{"venv/pyvenv.cfg", "requirements.txt", pip("venv", "-r requirements.txt")},
	{"venv/pyvenv.cfg", "pyproject.toml", pip("venv", "-e .")},
	{"vendor/autoload.php", "composer.json", "composer install --no-interaction"},
}

const npmInstall = "npm install --prefer-offline --no-save --no-audit --no-fund"

func venv(folder string) string {
	if runtime.GOOS == "windows" {
		return "python -m venv " + folder
	}
	return "python3 -m venv " + folder
}

func pip(folder, what string) string {
	bin := "bin"
	if runtime.GOOS == "windows" {
		bin = "Scripts"
	}
	return venv(folder) + " && " + path.Join(folder, bin, "pip") + " install " + what
}

// Propose works out what a copy of the project needs: its ignored settings files, and either its own
// set-up script or the commands that install the dependencies it has installed.
func Propose(ctx context.Context, project *snapshot.Project) (setup Setup, err error) {
	found, err := survey(ctx, project)
	if err != nil {
		return Setup{}, fmt.Errorf("look for what a copy needs: %w", err)
	}
	for _, dir := range found.folders {
		setup.Files = append(setup.Files, slices.DeleteFunc(found.settings[dir], func(file string) bool { return !found.ignored[file] })...)
	}
	if setup.Script, err = readScript(project.Dir()); err != nil {
		return Setup{}, err
	}
	if setup.Script != "" {
		interpreter := "sh"
		if line, ok := strings.CutPrefix(setup.Script, "#!"); ok {
			interpreter, _, _ = strings.Cut(line, "\n")
		}
		setup.Commands = []string{strings.TrimSpace(interpreter) + " " + scriptPath}
		return setup, nil
	}

	var nodeRoots []string
	for _, dir := range slices.Concat(found.above, found.folders) {
		// A package without a lock file of its own is a member of the workspace around it.
		member := slices.ContainsFunc(nodeRoots, func(root string) bool {
			_, inside := workspace.Within(filepath.Join(project.Dir(), root), filepath.Join(project.Dir(), dir))
			return inside
		})
		filled := map[string]bool{}
		for _, i := range installers {
			if filled[i.installed] || member && i.manifest == "package.json" || !found.ignored[path.Join(dir, i.installed)] || !found.has(path.Join(dir, i.manifest)) {
				continue
			}
			filled[i.installed] = true
			setup.Commands = append(setup.Commands, inFolder(dir, i.command))
		}
		if filled["node_modules"] || filled[".pnp.cjs"] {
			nodeRoots, member = append(nodeRoots, dir), true
		}
		if member {
			setup.Hooks = append(setup.Hooks, installHooks(project.Dir(), path.Join(dir, "package.json"))...)
		}
	}
	setup.Commands = slices.Compact(setup.Commands)
	return setup, nil
}

func inFolder(dir, command string) string {
	if dir == "." {
		return command
	}
	quoted, _ := syntax.Quote("./"+dir, syntax.LangBash)
	return "cd " + quoted + " && " + command
}

func readText(file string) ([]byte, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	content, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	return content, err
}

func readScript(dir string) (string, error) {
	script, err := readText(filepath.Join(dir, scriptPath))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("read the set-up script: %w", err)
	} else if err == nil && len(script) == 0 {
		return "\n", nil // an empty script still says that nothing is to be installed
	}
	return strings.ReplaceAll(string(script), "\r\n", "\n"), nil
}

// installHooks lists the scripts of a package.json that an install runs.
func installHooks(dir, file string) (hooks []string) {
	var manifest struct{ Scripts map[string]string }
	text, _ := readText(filepath.Join(dir, file))
	_ = json.Unmarshal(text, &manifest) // the install will say what is wrong with it
	for _, name := range []string{"pnpm:devPreinstall", "preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"} {
		if script := manifest.Scripts[name]; script != "" {
			hooks = append(hooks, fmt.Sprintf("%s, %s: %s", file, name, script))
		}
	}
	return hooks
}

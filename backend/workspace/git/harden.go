package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type setting struct{ key, value string }

const (
	noSystemConfig = "GIT_CONFIG_NOSYSTEM=1"
	noGlobalConfig = "GIT_CONFIG_GLOBAL=/dev/null" // Git for Windows understands this, and refuses NUL
)

var safeEnv = []string{
	"LC_ALL=C",
	"GIT_ALLOW_PROTOCOL=none", // no remote is ever reached, not even for a partial clone's objects
	"GIT_NO_LAZY_FETCH=1",
	"GIT_NO_REPLACE_OBJECTS=1",
	"GIT_OPTIONAL_LOCKS=0", // looking at a repository does not rewrite its index
	"GIT_TERMINAL_PROMPT=0",
	"GIT_EDITOR=:",
	"GIT_SEQUENCE_EDITOR=:",
}

var safeConfig = []setting{
	{"core.hooksPath", os.DevNull},
	{"core.fsmonitor", ""},
	{"core.longPaths", "true"}, // on Windows, a copy's files lie deeper than the project's
	{"core.alternateRefsCommand", ":"},
	{"commit.gpgSign", "false"},
	{"tag.gpgSign", "false"},
	{"tag.forceSignAnnotated", "false"},
	{"merge.verifySignatures", "false"},
	{"log.showSignature", "false"},
	{"gpg.program", os.DevNull},
	{"gpg.x509.program", os.DevNull},
	{"gpg.ssh.program", os.DevNull},
	{"gpg.ssh.defaultKeyCommand", os.DevNull},
	{"submodule.recurse", "false"},
	{"status.submoduleSummary", "false"},
	{"diff.submodule", "short"},
	{"diff.ignoreSubmodules", "dirty"},
	{"gc.auto", "0"},
	{"maintenance.auto", "false"},
}

// safeFlags do what config cannot. To see whether a submodule is dirty, git runs itself there, under
// that repository's config, and .gitmodules can insist on it.
var safeFlags = map[string][]string{
	"status":     {"--ignore-submodules=dirty"},
	"diff-files": {"--ignore-submodules=dirty"},
	"diff-index": {"--ignore-submodules=dirty"},
	"diff":       {"--ignore-submodules=dirty", "--no-ext-diff", "--no-textconv"},
	"checkout":   {"--quiet"},
	"switch":     {"--quiet"},
	"log":        {"--no-ext-diff", "--no-textconv"},
	"show":       {"--no-ext-diff", "--no-textconv"},
}

// inert verbs use no driver, whatever their arguments.
var inert = []string{
	"config", "rev-parse", "ls-tree", "check-ignore", "check-ref-format", "merge-base", "show-ref",
	"for-each-ref", "commit-tree", "mktree", "pack-objects", "unpack-objects", "index-pack", "var",
	"symbolic-ref", "update-ref",
}

// shallow verbs, given their safeFlags, start no git in a submodule. Others, such as add, may.
var shallow = []string{
	"status", "diff", "diff-files", "diff-index", "diff-tree", "log", "show", "ls-files", "cat-file", "rev-list",
	"branch", "read-tree", "write-tree", "update-index", "checkout-index",
	"hash-object", "merge-file", "merge-tree",
}

// harmless gives, for "section.variable", what replaces the value of "section.NAME.variable".
var harmless = map[string]setting{
	"filter.clean":        {"clean", ""},
	"filter.smudge":       {"smudge", ""},
	"filter.process":      {"process", ""},
	"filter.required":     {"required", "false"},
	"merge.driver":        {"driver", "git merge-file --marker-size=%L %A %O %B"},
	"diff.textconv":       {"textconv", "cat"},
	"diff.command":        {"command", ":"},
	"branch.mergeoptions": {"mergeoptions", ""},
	"trailer.command":     {"command", ":"},
	"trailer.cmd":         {"cmd", ":"},
	"submodule.update":    {"update", "none"},
	"hook.command":        {"enabled", "false"},
}

// disarm overrides the programs that config gives under names of its own choosing.
func (c Call) disarm(ctx context.Context, verb string) (overrides []setting, env []string, err error) {
	if c.Own || slices.Contains(inert, verb) {
		return nil, nil, nil
	}
	config, err := c.ReadConfig(ctx)
	if err != nil {
		return nil, nil, err
	}
	var inner []setting
	if !slices.Contains(shallow, verb) {
		inner, err = c.innerSettings(ctx)
	}
	for _, s := range slices.Concat(config.settings, inner) {
		first, last := strings.Index(s.key, "."), strings.LastIndex(s.key, ".")
		if first == last {
			continue
		}
		if safe, ok := harmless[s.key[:first]+s.key[last:]]; ok {
			overrides = append(overrides, setting{s.key[:last+1] + safe.key, safe.value})
		}
	}
	return overrides, config.confinement(), err
}

// innerSettings returns those of the repositories that are checked out in this one.
func (c Call) innerSettings(ctx context.Context) (settings []setting, err error) {
	c.Stdin = nil
	top, err := c.Text(ctx, "rev-parse", "--show-toplevel")
	if Exited(err, Fatal) {
		return nil, nil // there is no work tree
	}
	if err != nil {
		return nil, err
	}
	c.Dir = top
	output, err := c.Output(ctx, "ls-files", "--stage", "-z")
	if err != nil {
		return nil, err
	}
	for _, record := range Fields(output) {
		about, path, _ := strings.Cut(record, "\t")
		if !strings.HasPrefix(about, "160000") {
			continue
		}
		dir := filepath.Join(top, path)
		if _, err := os.Stat(filepath.Join(dir, ".git")); err != nil || !linkFree(top, dir) {
			continue
		}
		inner := Call{Program: c.Program, GitDir: filepath.Join(dir, ".git"), WorkTree: dir}
		config, err := inner.ReadConfig(ctx)
		if err != nil {
			return nil, err
		}
		deeper, err := inner.innerSettings(ctx)
		if err != nil {
			return nil, err
		}
		settings = slices.Concat(settings, config.settings, deeper)
	}
	return settings, nil
}

// linkFree reports whether dir really lies below top. Git enters no other, and a link could loop.
func linkFree(top, dir string) bool {
	resolved, _ := filepath.EvalSymlinks(dir)
	return resolved == dir && len(dir) > len(top)
}

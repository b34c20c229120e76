package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type setting struct{ key, value string }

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
}

// shallow verbs, given their safeFlags, start no git in a submodule. Others, such as add, may.
var shallow = []string{
	"status", "diff", "diff-files", "diff-index", "diff-tree", "log", "show", "ls-files", "cat-file", "rev-list",
	"update-ref", "symbolic-ref", "branch", "read-tree", "write-tree", "update-index", "checkout-index",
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
func (c Call) disarm(ctx context.Context, verb string) ([]setting, error) {
	if c.Own || slices.Contains(inert, verb) {
		return nil, nil
	}
	c.Stdin = nil
	keys, err := c.configKeys(ctx, !slices.Contains(shallow, verb))
	var settings []setting
	for _, key := range keys {
		first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
		if first == last {
			continue
		}
		if safe, ok := harmless[key[:first]+key[last:]]; ok {
			settings = append(settings, setting{key[:last+1] + safe.key, safe.value})
		}
	}
	return settings, err
}

// configKeys returns the keys that are set for the repository and, if deep, for those checked out in it.
func (c Call) configKeys(ctx context.Context, deep bool) ([]string, error) {
	output, err := c.Output(ctx, "config", "--list", "--name-only", "-z")
	keys := Fields(output)
	if err != nil || !deep {
		return keys, err
	}
	top, err := c.Text(ctx, "rev-parse", "--show-toplevel")
	if Exited(err, Fatal) {
		return keys, nil // there is no work tree
	}
	if err != nil {
		return nil, err
	}
	c.Dir = top
	if output, err = c.Output(ctx, "ls-files", "--stage", "-z"); err != nil {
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
		inner, err := Call{Program: c.Program, GitDir: filepath.Join(dir, ".git"), WorkTree: dir}.configKeys(ctx, true)
		if err != nil {
			return nil, err
		}
		keys = append(keys, inner...)
	}
	return keys, nil
}

// linkFree reports whether dir really lies below top. Git enters no other, and a link could loop.
func linkFree(top, dir string) bool {
	resolved, _ := filepath.EvalSymlinks(dir)
	return resolved == dir && len(dir) > len(top)
}

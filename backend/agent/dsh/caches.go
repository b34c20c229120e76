package dsh

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"baton/backend/process"
)

// DSH's sandbox lets a command write only to the project and the temporary directory, and has no
// setting for more. Without help, every build would fail on its cache and ask for permission.

// cacheVariables name caches that a tool can do without or rebuild offline.
var cacheVariables = []string{"GOCACHE", "GOLANGCI_LINT_CACHE", "npm_config_cache", "PIP_CACHE_DIR", "UV_CACHE_DIR", "CCACHE_DIR"}

// bwrapWrapper adds mounts after DSH's own, which end at "--". A read-only command, which DSH gives
// no /tmp, gets a throwaway directory instead, and cannot write its project even inside a cache.
const bwrapWrapper = `access=read
for arg do
  shift
  case $access:$arg in
    read:--tmpfs) access=write ;;
    write:--) access=; set -- "$@" %[2]s ;;
    read:--) access=; set -- "$@" %[2]s --ro-bind "$PWD" "$PWD" --setenv TMPDIR /dev/shm ;;
  esac
  set -- "$@" "$arg"
done
exec %[1]s "$@"
`

// openCaches lets commands write their build caches: the user's own under bubblewrap, where mounts
// can be added, and otherwise ones in the temporary directory. A sandbox that the user has
// configured is left as it is.
func (s *setup) openCaches(ctx context.Context, sandbox row) ([]row, error) {
	if len(sandbox.Config) > 0 {
		return nil, nil
	}
	bwrap, err := process.LookPath(s.env, "bwrap")
	if err == nil {
		_, err = s.output(ctx, bwrap, "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-pid", "--proc", "/proc", "--", "true")
	}
	if err != nil {
		return nil, s.moveCaches()
	}

	var mounts []string
	for i, dir := range s.userCaches() {
		if !filepath.IsAbs(dir) {
			continue
		}
		if i == 0 {
			_ = os.MkdirAll(dir, 0o700) // tools make their own directories inside it
		}
		mounts = append(mounts, "--bind-try", quote(dir), quote(dir))
	}
	script := filepath.Join(s.dir, "sandbox.sh")
	config := object{"runnerCommand": []string{"/bin/sh", script}, "runnerFailureSignatures": []string{"bwrap: "}}
	return []row{{ID: "sandbox", Config: config}},
		os.WriteFile(script, fmt.Appendf(nil, bwrapWrapper, quote(bwrap), strings.Join(mounts, " ")), 0o600)
}

// userCaches lists the user's cache directory, then those that tools keep elsewhere.
func (s *setup) userCaches() []string {
	in := func(variable, usual string, below ...string) string {
		base, _, _ := strings.Cut(cmp.Or(process.Getenv(s.env, variable), filepath.Join(s.userHome(), usual)), ":")
		return filepath.Join(append([]string{base}, below...)...)
	}
	dirs := []string{
		in("XDG_CACHE_HOME", ".cache"), in("GOPATH", "go", "pkg"), process.Getenv(s.env, "GOMODCACHE"),
		in("CARGO_HOME", ".cargo", "registry"), in("CARGO_HOME", ".cargo", "git"),
		in("GRADLE_USER_HOME", ".gradle", "caches"), in("HOME", "", ".m2", "repository"), in("HOME", "", ".npm"),
	}
	for _, variable := range cacheVariables {
		dirs = append(dirs, process.Getenv(s.env, variable))
	}
	return dirs
}

func (s *setup) moveCaches() (err error) {
	if runtime.GOOS == "windows" {
		return nil // each session has a temporary directory of its own there, unknown to Baton
	}
	if s.caches, err = os.MkdirTemp("/tmp", "baton-caches-"); err != nil {
		return err
	}
	for _, variable := range cacheVariables {
		s.env = append(s.env, variable+"="+filepath.Join(s.caches, variable))
	}
	return s.processes.Adopt(s.caches)
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

package dsh

import (
	"cmp"
	"context"
	"errors"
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

// bwrapWrapper adds mounts after DSH's own, which end at "--". It takes bubblewrap's path, then a file
// with the mounts for the caches.
//
// DSH gives a writing command an empty /tmp. The repository of a copy or a worktree leans on the project's,
// so that is put back, read-only, if it lies there. A read-only command, which DSH gives no /tmp, gets a
// throwaway directory instead, and cannot write its project even inside a cache.
const bwrapWrapper = `bwrap=$1 mounts=$2 access=read top=$PWD borrowed=
shift 2
until [ -z "$top" ] || [ -e "$top/.git" ]; do top=${top%/*}; done
if [ -f "$top/.git" ]; then
  read -r _ borrowed <"$top/.git"
  borrowed=${borrowed%/worktrees/*}
elif [ -f "$top/.git/objects/info/alternates" ]; then
  read -r borrowed <"$top/.git/objects/info/alternates"
fi
for arg do
  shift
  case $access:$arg in
    read:--tmpfs) access=write ;;
    write:--)
      access=; set -- "$@" --args 9
      case $borrowed in /tmp/*/.git | /tmp/*/objects) set -- "$@" --ro-bind-try "$borrowed" "$borrowed" ;; esac ;;
    read:--) access=; set -- "$@" --args 9 --ro-bind "$PWD" "$PWD" --setenv TMPDIR /dev/shm ;;
  esac
  set -- "$@" "$arg"
done
exec "$bwrap" "$@" 9<"$mounts"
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

	var mounts []byte
	for i, dir := range s.userCaches() {
		if !filepath.IsAbs(dir) {
			continue
		}
		if i == 0 {
			_ = os.MkdirAll(dir, 0o700) // tools make their own directories inside it
		}
		mounts = fmt.Appendf(mounts, "--bind-try\x00%s\x00%[1]s\x00", dir)
	}
	script, list := filepath.Join(s.dir, "sandbox.sh"), filepath.Join(s.dir, "mounts")
	config := object{"runnerCommand": []string{"/bin/sh", script, bwrap, list}, "runnerFailureSignatures": []string{"bwrap: "}}
	return []row{{ID: "sandbox", Config: config}},
		errors.Join(os.WriteFile(script, []byte(bwrapWrapper), 0o600), os.WriteFile(list, mounts, 0o600))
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

package testrig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/require"

	"baton/backend/paths"
	"baton/backend/process"
)

// Env returns a whole environment in which the pinned DSH is on the PATH and talks only to model.
// Each call has a scratch home of its own, so ask once and reuse it for commands that share state.
func Env(tb testing.TB, model *Model) []string {
	tb.Helper()
	variables, err := Variables(tb.TempDir(), model)
	require.NoError(tb, err)
	return overlay(variables)
}

// BareEnv is Env on a machine that has no DSH.
func BareEnv(tb testing.TB) []string { return overlay(bareVariables(tb.TempDir())) }

// Variables returns only what Env sets, for a home directory of the caller's.
func Variables(home string, model *Model) ([]string, error) {
	bin := filepath.Join(root(), "build", "tools", "dsh", "bin")
	if _, err := exec.LookPath(filepath.Join(bin, "dsh")); err != nil {
		return nil, errors.New("the DSH that the tests run against is not installed: run build/lib/dsh.sh")
	}
	bare := bareVariables(home)
	return append(process.Without(bare, "PATH"),
		"PATH="+bin+string(filepath.ListSeparator)+process.Getenv(bare, "PATH"),
		"DEEPSEEK_API_KEY=test", "DEEPSEEK_BASE_URL="+model.URL, "DEEPSEEK_SEARCH_BASE_URL="+model.URL), nil
}

func bareVariables(home string) []string {
	path := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		_, err := exec.LookPath(filepath.Join(dir, "dsh"))
		return err == nil
	})
	dirs := paths.Under(home)
	return []string{
		"HOME=" + home, "SHELL=/bin/sh", "PATH=" + strings.Join(path, string(filepath.ListSeparator)),
		"XDG_DATA_HOME=" + filepath.Dir(dirs.Data), "XDG_CONFIG_HOME=" + filepath.Dir(dirs.Config),
		"XDG_STATE_HOME=" + filepath.Dir(dirs.State), "XDG_CACHE_HOME=" + filepath.Dir(dirs.Cache),
		"DSH_HOME=" + filepath.Join(home, ".dsh"), "DSH_TELEMETRY_DISABLED=1",
		"GOCACHE=" + goCache(), // or a check that runs Go would first compile the standard library
	}
}

// overlay adds the rest of the test's environment, without what could reach a real account.
func overlay(variables []string) []string {
	rest := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		family, _, _ := strings.Cut(name, "_")
		return process.Getenv(variables, name) != "" || strings.HasSuffix(strings.ToUpper(name), "_PROXY") ||
			name != process.MarkVariable && slices.Contains([]string{"BATON", "DSH", "DEEPSEEK", "OPENAI", "ANTHROPIC", "QWEN"}, family)
	})
	return append(rest, variables...)
}

// Dirs returns the directories that Baton uses in an environment from Env or BareEnv.
func Dirs(env []string) paths.Dirs { return paths.Under(process.Getenv(env, "HOME")) }

// Setenv makes env the environment of the test's own process until the test ends, for code that
// reads os.Environ. Like t.Setenv, it rules out t.Parallel.
func Setenv(tb testing.TB, env []string) {
	for _, entry := range slices.Concat(os.Environ(), env) {
		name, _, _ := strings.Cut(entry, "=")
		value := process.Getenv(env, name)
		tb.Setenv(name, value)
		if value == "" {
			require.NoError(tb, os.Unsetenv(name))
		}
	}
}

// Headless returns the path of baton-headless as the sources now stand. All test packages share
// one build.
func Headless(tb testing.TB) string {
	tb.Helper()
	path, err := buildHeadless()
	require.NoError(tb, err)
	return path
}

// startEnv is the environment before any test has changed it.
var startEnv = os.Environ()

var buildHeadless = sync.OnceValues(func() (string, error) {
	path := filepath.Join(root(), "build", "tools", "headless", "baton-headless")
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return "", err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	if output, err := goTool("build", "-buildvcs=false", "-o", path, ".").CombinedOutput(); err != nil {
		return "", errors.Join(err, errors.New(string(output)))
	}
	return path, nil
})

var goCache = sync.OnceValue(func() string {
	output, _ := goTool("env", "GOCACHE").Output()
	return strings.TrimSpace(string(output))
})

func goTool(args ...string) *exec.Cmd {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = root(), append(slices.Clip(startEnv), "CGO_ENABLED=0")
	return cmd
}

// root is the top of the checkout.
func root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..")
}

package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// stopGrace is how long a cancelled git has to remove its lock files.
const stopGrace = 2 * time.Second

// Call says where and how git runs. It is a value: copy it to vary a field.
type Call struct {
	Program  *Program
	Dir      string // where git starts; WorkTree if empty
	GitDir   string // found from Dir if empty
	WorkTree string
	Index    string // the repository's own if empty
	Stdin    io.Reader
	Config   []string // key=value, over every config file
	Env      []string // NAME=value, such as GIT_AUTHOR_NAME

	// Own says that only Baton writes GitDir. The user's and the system's config then go unread,
	// and the call does not look for programs named in config.
	Own bool
}

// Fatal is the status of a git that gives up.
const Fatal = 128

// Error is a git that ended in failure.
type Error struct {
	Verb   string
	Code   int    // the exit status, or -1 after a signal
	Stderr string // git's own words
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s: %s", e.Verb, cmp.Or(e.Stderr, fmt.Sprint("exit status ", e.Code)))
}

// Exited reports whether err is that of a git that ended with the given status.
func Exited(err error, code int) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Code == code
}

// Fields splits output whose records each end in a NUL, as with -z.
func Fields(output []byte) []string {
	fields := strings.Split(string(output), "\x00")
	return fields[:len(fields)-1]
}

// Run runs git for its effect.
func (c Call) Run(ctx context.Context, verb string, args ...string) error {
	return c.Pipe(ctx, nil, verb, args...)
}

// Output returns what git printed, also if it failed.
func (c Call) Output(ctx context.Context, verb string, args ...string) ([]byte, error) {
	var output bytes.Buffer
	err := c.Pipe(ctx, &output, verb, args...)
	return output.Bytes(), err
}

// Text is Output without the last line end.
func (c Call) Text(ctx context.Context, verb string, args ...string) (string, error) {
	output, err := c.Output(ctx, verb, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// Pipe sends what git prints to stdout, as it comes.
func (c Call) Pipe(ctx context.Context, stdout io.Writer, verb string, args ...string) error {
	disarmed, confinement, err := c.disarm(ctx, verb)
	if err != nil {
		return err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Program.path, slices.Concat([]string{"--no-pager", verb}, safeFlags[verb], args)...)
	cmd.Dir = cmp.Or(c.Dir, c.WorkTree, c.GitDir)
	cmd.Env = append(c.environment(verb, disarmed), confinement...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, stdout, &stderr
	cmd.WaitDelay = stopGrace

	err = runDetached(cmd)
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &Error{Verb: verb, Code: exit.ExitCode(), Stderr: strings.TrimSpace(stderr.String())}
	}
	return fmt.Errorf("git %s: %w", verb, err)
}

func (c Call) environment(verb string, disarmed []setting) []string {
	env := slices.Concat(c.Program.env, safeEnv)
	if verb != "check-ignore" { // it takes plain paths, and refuses to be told so
		env = append(env, "GIT_LITERAL_PATHSPECS=1")
	}
	if c.Own {
		env = append(env, noSystemConfig, noGlobalConfig, "GIT_ATTR_NOSYSTEM=1", "GIT_DEFAULT_REF_FORMAT=files") // Baton writes such refs itself
	}
	for name, path := range map[string]string{"GIT_DIR": c.GitDir, "GIT_WORK_TREE": c.WorkTree, "GIT_INDEX_FILE": c.Index} {
		if path != "" {
			env = append(env, name+"="+path)
		}
	}
	settings := slices.Concat(safeConfig, disarmed)
	for _, entry := range c.Config {
		key, value, _ := strings.Cut(entry, "=")
		settings = append(settings, setting{key, value})
	}
	// Unlike -c, these variables can carry a key that holds an equals sign.
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return append(append(env, fmt.Sprint("GIT_CONFIG_COUNT=", len(settings))), c.Env...)
}

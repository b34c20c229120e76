// Package git is the one way in which Baton runs the git program. An agent can write a repository's
// hooks, attributes and config, so a call runs no program that any of them names.
package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"baton/backend/process"
)

// The oldest git that can be told to leave the user's own config unread.
const oldestMajor, oldestMinor = 2, 32

// ErrNotFound is Find's error when git is missing, broken or too old.
var ErrNotFound = errors.New("git is not available")

// versions remembers, by path, each git that was found good.
var versions sync.Map

// Program is an installed git.
type Program struct {
	path    string
	env     []string
	version []int
}

// Find returns the git on the PATH of env. Calls run in env, less its GIT_* variables.
func Find(env []string) (*Program, error) {
	path, err := process.LookPath(env, "git")
	if err != nil {
		return nil, fmt.Errorf("%w: install git %d.%d or later", ErrNotFound, oldestMajor, oldestMinor)
	}
	p := &Program{path: path, env: slices.DeleteFunc(slices.Clone(env), func(entry string) bool {
		return strings.HasPrefix(strings.ToUpper(entry), "GIT_")
	})}
	if known, ok := versions.Load(path); ok {
		p.version, _ = known.([]int)
		return p, nil
	}
	said, err := Call{Program: p, Own: true}.Text(context.Background(), "version")
	if err != nil {
		return nil, fmt.Errorf("%w: %s does not run: %w", ErrNotFound, path, err)
	}
	p.version = make([]int, 2)
	_, _ = fmt.Sscanf(said, "git version %d.%d", &p.version[0], &p.version[1])
	if !p.AtLeast(oldestMajor, oldestMinor) {
		return nil, fmt.Errorf("%w: %s is %q; install git %d.%d or later", ErrNotFound, path, said, oldestMajor, oldestMinor)
	}
	versions.Store(path, p.version)
	return p, nil
}

// AtLeast reports whether this git is of the given version or a later one.
func (p *Program) AtLeast(major, minor int) bool {
	return slices.Compare(p.version, []int{major, minor}) >= 0
}

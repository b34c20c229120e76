package git

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"baton/backend/process"
	"baton/backend/workspace"
)

// configLife bounds how long a config file that appears where only git knows to look goes unnoticed.
const configLife = time.Minute

// configs holds a *Config for each repository that was used lately, by its usual files.
var configs sync.Map

// Config is what a repository's, the user's and the system's config files say.
type Config struct {
	settings []setting
	scopes   map[string]bool // those in which something is set
	files    []string        // all that it depends on, also those that do not exist
	digest   string          // of the files, before git read them
	read     time.Time
}

// Get returns the value of a key, given in lower case, and whether it is set.
func (c *Config) Get(key string) (string, bool) {
	for _, s := range slices.Backward(c.settings) {
		if s.key == key {
			return s.value, true
		}
	}
	return "", false
}

// ReadConfig returns the config as it is now. It asks git only if a file that bears on it has changed,
// which it tells by reading them all.
func (c Call) ReadConfig(ctx context.Context) (*Config, error) {
	usual := c.configFiles()
	key, files := strings.Join(append(usual, c.Program.path, fmt.Sprint(c.Own)), "\x00"), usual
	stored, _ := configs.Load(key)
	known, _ := stored.(*Config)
	if known != nil {
		files = known.files
	}
	config := &Config{scopes: map[string]bool{}, files: usual, digest: digestFiles(files), read: time.Now()}
	if known != nil && known.digest == config.digest && time.Since(known.read) < configLife {
		return known, nil
	}

	c.Stdin, c.Config = nil, nil
	output, err := c.Output(ctx, "config", "--list", "--show-scope", "--show-origin", "-z")
	if err != nil {
		return nil, err
	}
	traceable := filepath.IsAbs(c.GitDir) && config.digest != ""
	for record := range slices.Chunk(Fields(output), 3) {
		if origin, ok := strings.CutPrefix(record[1], "file:"); ok {
			traceable = config.add(c.Program, record[0], origin, record[2]) && traceable
		}
	}
	configs.Range(func(key, other any) bool {
		if old, _ := other.(*Config); time.Since(old.read) >= configLife {
			configs.Delete(key)
		}
		return true
	})
	if traceable {
		configs.Store(key, config) // if it has further files, the digest fits only from the next time
	}
	return config, nil
}

// add takes in a line of git's list, and reports whether it is known which files that brings in.
func (c *Config) add(program *Program, scope, origin, line string) bool {
	key, value, valued := strings.Cut(line, "\n")
	if !valued {
		value = "true"
	}
	c.settings, c.scopes[scope] = append(c.settings, setting{key, value}), true
	files, traceable := []string{origin}, filepath.IsAbs(origin)
	if strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path") {
		included, plain := program.expand(value)
		folder, _ := filepath.Split(origin)
		files = append(files, workspace.From(folder, included))
		traceable = traceable && plain && !strings.HasPrefix(key, "includeif.onbranch:")
	}
	for _, file := range files {
		if !slices.Contains(c.files, file) {
			c.files = append(slices.Clip(c.files), file)
		}
	}
	return traceable
}

// confinement keeps git from reading a file of the system's or the user's that was not there to be listed.
func (c *Config) confinement() (env []string) {
	if !c.scopes["system"] {
		env = append(env, noSystemConfig)
	}
	if !c.scopes["global"] {
		env = append(env, noGlobalConfig)
	}
	return env
}

// configFiles returns where git looks for the user's config and the repository's.
func (c Call) configFiles() []string {
	return []string{
		filepath.Join(c.Program.home(), ".gitconfig"), c.Program.UsersFile("config"),
		filepath.Join(commonDir(c.GitDir), "config"), filepath.Join(c.GitDir, "config.worktree"),
	}
}

// digestFiles covers names and contents. It is empty if any of them cannot be told.
func digestFiles(files []string) string {
	sum := sha256.New()
	for _, file := range files {
		text := workspace.ReadStart(file, maxText)
		info, err := os.Stat(file)
		if !errors.Is(err, fs.ErrNotExist) && (err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text))) {
			return ""
		}
		_, _ = fmt.Fprintf(sum, "%s\x00%d\x00%s", file, len(text), text) // a hash takes any write
	}
	return string(sum.Sum(nil))
}

// ConfigPath returns the path that a key names, or "" if it is not set.
func (c Call) ConfigPath(ctx context.Context, key string) (string, error) {
	config, err := c.ReadConfig(ctx)
	if err != nil {
		return "", err
	}
	value, _ := config.Get(key)
	if path, plain := c.Program.expand(value); plain {
		return path, nil
	}
	return c.Text(ctx, "config", "--path", "--get", key)
}

// expand resolves a leading ~/ in a path from config. It is not plain if it has a prefix that only git can resolve.
func (p *Program) expand(path string) (_ string, plain bool) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return p.home() + "/" + rest, true
	}
	return path, !strings.HasPrefix(path, "~") && !strings.HasPrefix(path, "%(")
}

func (p *Program) home() string {
	return cmp.Or(process.Getenv(p.env, "HOME"), process.Getenv(p.env, "USERPROFILE"))
}

// UsersFile returns the path of a file in the folder of the user's own git settings.
func (p *Program) UsersFile(name string) string {
	return filepath.Join(cmp.Or(process.Getenv(p.env, "XDG_CONFIG_HOME"), filepath.Join(p.home(), ".config")), "git", name)
}

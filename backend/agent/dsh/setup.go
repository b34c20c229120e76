package dsh

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"baton/backend/agent"
	"baton/backend/process"
)

// setup is how Baton starts DSH: as the user has configured it, with a patch laid over that.
type setup struct {
	command   []string
	env       []string
	dir       string // private
	caches    string // temporary build caches, if there are any
	processes *process.Supervisor

	hasACP bool
	effort string // the reasoning effort in the user's settings file, which the legacy wire does not tell
}

// row is one plugin in DSH's configuration. A patch replaces a row's whole config.
type row struct {
	ID     string `json:"id"`
	Config object `json:"config"`
	plugin string
}

func prepare(ctx context.Context, options Options) (*setup, error) {
	s := &setup{env: slices.Clip(options.Env()), processes: options.Processes}
	var err error
	if s.command, err = locateCommand(s.env, options.Command); err != nil {
		return nil, &agent.SetupError{Message: fmt.Sprintf("%s. %s", err, Remedy(s.env))}
	}
	if s.dir, err = s.processes.TempDir(); err != nil {
		return nil, err
	}
	if process.Getenv(s.env, "DSH_TELEMETRY_MODE") == "" {
		s.env = append(s.env, "DSH_TELEMETRY_DISABLED=1")
	}
	rows, err := s.configured(ctx)
	if err != nil {
		return nil, err
	}
	s.hasACP = !strings.HasSuffix(rows["api-gateway"].plugin, "apiproxy") // which serves the legacy wire

	model, err := s.shieldDefaultModel(rows)
	if err != nil {
		return nil, fmt.Errorf("copy DSH's settings: %w", err)
	}
	caches, err := s.openCaches(ctx, rows["sandbox"])
	if err != nil {
		return nil, fmt.Errorf("make build caches writable for DSH: %w", err)
	}
	patch, err := json.Marshal(slices.Concat([]row{model}, caches, uploadsOff(rows))) // JSON is YAML
	if err != nil {
		return nil, err
	}
	return s, os.WriteFile(s.patchFile(), patch, 0o600)
}

func (s *setup) patchFile() string { return filepath.Join(s.dir, "patch.yml") }

func (s *setup) argv(profile string, args ...string) []string {
	return slices.Concat(s.command, []string{"--profile", profile, "--patch", s.patchFile()}, args)
}

// cmd runs in the private directory, because DSH reads a .env file from where it starts.
func (s *setup) cmd(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env, cmd.Dir = s.env, s.dir
	return cmd
}

// output runs a brief command to its end.
func (s *setup) output(ctx context.Context, argv ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	cmd := s.cmd(argv)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	tree, err := s.processes.Start(cmd)
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, tree.Kill)()
	if err := tree.Wait(); err != nil {
		return nil, fmt.Errorf("%w%s", cmp.Or(context.Cause(ctx), err), lastWords(stderr.String()))
	}
	return stdout.Bytes(), nil
}

// configured asks DSH for its rows as the user has them.
func (s *setup) configured(ctx context.Context) (map[string]row, error) {
	var list []any
	dump, err := s.output(ctx, append(slices.Clip(s.command), "--profile", "web", "--dump-config")...)
	if err == nil {
		err = yaml.Unmarshal(dump, &list)
	}
	if err != nil || len(list) == 0 {
		return nil, &agent.SetupError{Message: fmt.Sprintf(
			"%s did not print its configuration as DeepSeek Harness does (%v). Check that `dsh web` works in a terminal.",
			s.command[0], cmp.Or(err, errors.New("it printed nothing")))}
	}
	rows := map[string]row{}
	collect(list, rows)
	return rows, nil
}

// collect gathers rows by id. A group's config is a list of more rows.
func collect(list []any, rows map[string]row) {
	for _, item := range list {
		fields, _ := item.(object)
		var r row
		r.ID, _ = fields["id"].(string)
		r.plugin, _ = fields["name"].(string)
		r.Config, _ = fields["config"].(object)
		rows[r.ID] = r
		members, _ := fields["config"].([]any)
		collect(members, rows)
	}
}

// shieldDefaultModel keeps DSH from saving a session's model as the user's default.
func (s *setup) shieldDefaultModel(rows map[string]row) (row, error) {
	if _, ok := rows["config-editor"]; ok {
		// The editor refuses to save a row that a patch has given any other config.
		model := row{ID: "agent-default-model", Config: object{"baton": true}}
		maps.Copy(model.Config, rows[model.ID].Config)
		return model, nil
	}

	own, _ := rows["settings"].Config["path"].(string)
	if !filepath.IsAbs(own) {
		own = filepath.Join(s.home(), "settings.yaml")
	}
	text, err := os.ReadFile(own)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return row{}, err
	}
	var settings struct {
		Model struct {
			Effort string `yaml:"reasoningEffort"`
		} `yaml:"agent-default-model"`
	}
	_ = yaml.Unmarshal(text, &settings) // DSH reports a broken file itself
	s.effort = settings.Model.Effort
	private := filepath.Join(s.dir, filepath.Base(own))
	return row{ID: "settings", Config: object{"path": private}}, os.WriteFile(private, text, 0o600)
}

// Home is where DSH keeps the user's keys, settings and sessions, in this environment.
func Home(env []string) string { return (&setup{env: env}).home() }

func (s *setup) home() string {
	home := cmp.Or(strings.TrimSpace(process.Getenv(s.env, "DSH_HOME")), "~/.dsh")
	if rest, ok := strings.CutPrefix(home, "~"); ok {
		return filepath.Join(s.userHome(), rest)
	}
	return home
}

func (s *setup) userHome() string {
	return cmp.Or(process.Getenv(s.env, "USERPROFILE"), process.Getenv(s.env, "HOME"))
}

// uploadsOff turns off what DSH would add to its requests, unless the user has asked for it.
func uploadsOff(rows map[string]row) (patch []row) {
	for _, id := range []string{"session-log-deepseek", "plugin-package-inventory-deepseek"} {
		if r, ok := rows[id]; ok && r.Config["enabled"] != true {
			patch = append(patch, row{ID: id, Config: object{"enabled": false}})
		}
	}
	return patch
}

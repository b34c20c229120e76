package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"baton/backend/process"
	"baton/backend/workspace/isolation"
)

// allowedSetup returns what a copy of the project needs, provided that a person has allowed exactly that.
func (a *attempt) allowedSetup() (isolation.Setup, error) {
	project, err := a.driver.Vault.Project(a.execution.Project)
	if err != nil {
		return isolation.Setup{}, err
	}
	setup, err := isolation.Propose(a.ctx, project)
	if err != nil || setup.Empty() {
		return setup, err
	}
	allowed, err := a.driver.Permitted(a.ctx, a.execution.Project, setup.String())
	if allowed || err != nil {
		return setup, err
	}
	a.warn("It works without the project's dependencies and .env files, because nobody has allowed that set-up as it now is.")
	return isolation.Setup{}, nil
}

func (a *attempt) runSetup(ctx context.Context, dir, command string) error {
	a.notice("Setting up: " + command)
	output := &checkOutput{attempt: a}
	cmd := process.Shell(command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, slices.Clone(a.driver.Env()), output, output
	tree, err := a.driver.Processes.Start(cmd)
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, tree.Stop)()
	if err := tree.Wait(); err != nil {
		return fmt.Errorf("the set-up command `%s` failed (%w): %s", command, err, lastBytes(output.String(), tailBytes))
	}
	return nil
}

// setUpWorktree gives a branch's worktree what the project's builds need, before anything runs there.
func (a *attempt) setUpWorktree() error {
	if a.execution.Branch == nil {
		return nil
	}
	a.driver.settingUp.Lock()
	defer a.driver.settingUp.Unlock()
	done := filepath.Join(a.driver.Home(a.execution.ID), "set-up")
	if _, err := os.Stat(done); err == nil {
		return nil
	}
	setup, err := a.allowedSetup()
	if err == nil {
		err = setup.Install(a.ctx, a.execution.Project, a.execution.Dir, a.runSetup)
	}
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(done), 0o700), os.WriteFile(done, nil, 0o600))
}

package runner

import (
	"context"
	"fmt"
	"slices"

	"baton/backend/process"
	"baton/backend/workspace/isolation"
)

// allowedSetup returns what a copy of the project needs, provided that a person has allowed exactly that.
func (a *attempt) allowedSetup() (isolation.Setup, error) {
	setup, err := a.proposeSetup()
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

// proposeSetup looks only once for a branch, whose nodes do not change the project itself.
func (a *attempt) proposeSetup() (isolation.Setup, error) {
	if known := a.driver.proposed.Load(); known != nil {
		return *known, nil
	}
	project, err := a.driver.Vault.Project(a.execution.Project)
	if err != nil {
		return isolation.Setup{}, err
	}
	setup, err := isolation.Propose(a.ctx, project)
	if err == nil && a.execution.Branch != nil {
		a.driver.proposed.Store(&setup)
	}
	return setup, err
}

func (a *attempt) runSetup(ctx context.Context, dir, command string) error {
	a.notice("Setting up: " + command)
	output := &checkOutput{attempt: a}
	cmd := process.Shell(slices.Clone(a.driver.Env()), command)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, output, output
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
	worktree, err := a.driver.Branch(*a.execution)
	if err != nil {
		return err
	}
	return worktree.Prepare(a.ctx, func() error {
		setup, err := a.allowedSetup()
		if err != nil {
			return err
		}
		return setup.Install(a.ctx, a.execution.Project, a.execution.Dir, a.runSetup)
	})
}

package service

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"baton/backend/delivery"
	"baton/backend/engine"
	"baton/backend/process"
	"baton/backend/store"
	"baton/backend/store/db"
	"baton/backend/workspace/branch"
	"baton/backend/workspace/git"
)

const (
	pushPatience = 5 * time.Minute
	shownBytes   = 2000 // of what git or gh printed

	keptOnBranch = "The work is kept on the branch %s."
)

// leaveFootprint adds what Baton itself puts beside a delivery's work.
func (s *Service) leaveFootprint(ctx context.Context, execution db.Execution) error {
	d, err := readDelivery(ctx, s.store.Queries(), execution.Delivery)
	if err != nil || isRecheck(ctx, s.store.Queries(), execution) {
		return err
	}
	if err := d.Label(execution.Dir); err != nil {
		return err
	}
	if execution.Branch == nil {
		return d.PointToMemory(execution.Dir)
	}
	program, err := git.Find(s.env())
	if err != nil {
		return err
	}
	// The block would stand in the way of merging into an AGENTS.md that the user has not committed.
	if dirty, err := branch.Uncommitted(ctx, program, d.Project); err != nil || slices.Contains(dirty, delivery.AgentsFile) {
		return err
	}
	return d.PointToMemory(execution.Dir)
}

// land does what a person has chosen for a delivery's branch. It returns the execution that shows what came of it.
func (s *Service) land(ctx context.Context, d *delivery.Delivery, how string) (string, error) {
	latest, err := s.idleBranch(ctx, d.Execution)
	if err == nil && latest.Status == string(engine.Completed) {
		err = s.requireCommitted(ctx, latest)
	}
	if err != nil {
		return "", err
	}
	worktree, err := s.openBranch(latest)
	if err != nil {
		return "", err
	}
	note := fmt.Sprintf(keptOnBranch, worktree.Name())
	switch how {
	case delivery.Merge:
		return s.mergeDelivery(ctx, d, latest, worktree)
	case delivery.PullRequest:
		note, err = s.openPullRequest(ctx, d, worktree)
	case delivery.Command:
		note = "To merge it, run: git merge --no-ff " + shellWord(worktree.Name())
		if into := worktree.Into(); into != "" {
			note = "To merge it, run: git switch " + shellWord(into) + " && git merge --no-ff " + shellWord(worktree.Name())
		}
	}
	if err != nil {
		return "", err
	}
	// Git lets nobody check out a branch that a worktree holds.
	if err := s.CloseBranch(ctx, latest.ID); err != nil {
		return "", err
	}
	return d.Execution, errors.Join(s.moveBranch(ctx, latest, branchClosed, note), s.changeDelivery(ctx, d.ID, func(_ *db.Queries, d *delivery.Delivery) error {
		d.Asks, d.Landed, d.Note = "", how, note
		return nil
	}))
}

func shellWord(word string) string {
	quoted, _ := syntax.Quote(word, syntax.LangBash) // only a NUL fails, which no branch's name has
	return quoted
}

// mergeDelivery merges at once if the check has seen what would be merged. Otherwise it brings the base
// in and starts the check again, whose success merges.
func (s *Service) mergeDelivery(ctx context.Context, d *delivery.Delivery, latest db.Execution, worktree *branch.Branch) (string, error) {
	stale, err := worktree.Stale(ctx)
	switch {
	case err != nil:
		return "", refusal(err)
	case !stale:
		return d.Execution, s.MergeBranch(ctx, latest.ID)
	case s.options.Rehearse:
		return "", refuse("This Baton only rehearses, so it cannot run the check that must come before the merge.")
	}
	err = s.changeFolder(ctx, latest.Dir, func(ctx context.Context) error { return worktree.CatchUp(ctx, d.Shares) })
	if conflict, ok := errors.AsType[*branch.Conflict](err); ok {
		return "", refuse("%s has moved on, and conflicts with this work in %s, so nothing was merged. In %s, run `git merge %s`, settle that and commit; then merge again.",
			worktree.Into(), strings.Join(conflict.Paths, ", "), latest.Dir, shellWord(worktree.Into()))
	}
	if err != nil {
		return "", refusal(err)
	}
	return s.Run(ctx, RunRequest{
		Workflow: delivery.Recheck, Dir: latest.Dir, Request: d.Requirement, Agent: latest.Agent,
		Inputs: map[string][]string{"check": {d.Check}, "tolerated": {strconv.FormatBool(d.Tolerated)}},
		adjust: func(plan *store.Plan) {
			plan.Project, plan.Branch, plan.Delivery, plan.Started.Approved = latest.Project, latest.Branch, d.ID, []string{d.Check}
			plan.Also = deliveryChange(ctx, d.ID, func(_ *db.Queries, d *delivery.Delivery) error {
				d.Asks, d.Note = "", ""
				return nil
			})
		},
	})
}

// afterDelivering follows the end of one of a delivery's executions. If it fails, or Baton dies first,
// the delivery asks again how to land.
func (s *Service) afterDelivering(ctx context.Context, ended db.Execution) {
	if ended.Status == string(engine.Completed) && ended.Branch == nil {
		if release, err := s.lockDir(ctx, ended.Dir); err == nil {
			_ = s.leaveFootprint(ctx, ended) // the work stands without it
			release()
		}
	}
	if ended.Status == string(engine.Completed) && isRecheck(ctx, s.store.Queries(), ended) {
		release, err := s.lockDeliveries(ctx, ended.Project)
		if err == nil {
			err = s.MergeBranch(ctx, ended.ID)
			release()
		}
		if err != nil {
			note := "The check passed, but nothing was merged. " + messageOf(err)
			_ = s.changeDelivery(ctx, ended.Delivery, func(_ *db.Queries, d *delivery.Delivery) error {
				d.Note = note
				return nil
			})
		}
	}
	_ = s.followDelivery(ctx, ended.Delivery, true)
}

// openPullRequest pushes the branch with the user's own git, credentials and hooks, and has gh open a
// pull request if that is installed. It returns what to tell the person.
func (s *Service) openPullRequest(ctx context.Context, d *delivery.Delivery, worktree *branch.Branch) (string, error) {
	name, into := worktree.Name(), worktree.Into()
	remote, err := s.usersCommand(ctx, d.Project, "", "git", "config", "--get", "branch."+into+".remote")
	if err != nil || remote == "." {
		remote = "origin"
	}
	defer s.doing("Pushing %s to %s, and opening a pull request", name, remote)()
	pushed, err := s.usersCommand(ctx, d.Project, "", "git", "push", "--set-upstream", "--", remote, "refs/heads/"+name+":refs/heads/"+name)
	if err != nil {
		return "", refuse("The branch could not be pushed to %s, so nothing has changed: %s", remote, cmp.Or(pushed, err.Error()))
	}
	args := []string{"pr", "create", "--head=" + name, "--title=" + d.Title, "--body-file=-"}
	if into != "" {
		args = append(args, "--base="+into)
	}
	opened, err := s.usersCommand(ctx, d.Project, d.Requirement+"\n", "gh", args...)
	if err != nil {
		// Hosts print where to open one.
		return fmt.Sprintf("Pushed %s to %s. Open the pull request yourself, as gh could not: %s\n%s", name, remote, cmp.Or(opened, err.Error()), pushed), nil
	}
	return "Opened a pull request: " + opened[strings.LastIndexByte(opened, '\n')+1:], nil
}

// usersCommand runs a program as the user would in their shell, except that it can ask nothing. It returns the end of what that printed.
func (s *Service) usersCommand(ctx context.Context, dir, input, program string, args ...string) (string, error) {
	path, err := process.LookPath(s.env(), program)
	if err != nil {
		return "", fmt.Errorf("%s is not installed", program)
	}
	var output bytes.Buffer
	cmd := exec.Command(path, args...) //nolint:gosec,noctx // no shell reads these, and the supervisor stops it
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, strings.NewReader(input), &output, &output
	cmd.Env = append(slices.Clone(s.env()), "GIT_TERMINAL_PROMPT=0", "GH_PROMPT_DISABLED=1")
	tree, err := s.processes.Start(cmd)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(ctx, pushPatience)
	defer cancel()
	defer context.AfterFunc(ctx, tree.Stop)()
	err = tree.Wait()
	text := strings.TrimSpace(output.String())
	return strings.ToValidUTF8(text[max(len(text)-shownBytes, 0):], ""), err
}

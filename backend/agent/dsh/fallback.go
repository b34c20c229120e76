package dsh

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"baton/backend/agent"
)

// fallback is DSH's ACP profile. Access is set for the whole process there, so there are two.
type fallback struct {
	reader, writer agent.Agent
	notice         string
}

func newFallback(newAgent func(command, env []string) agent.Agent, s *setup, cause error) *fallback {
	with := func(preset string) agent.Agent {
		return newAgent(s.argv("acp"), append(slices.Clip(s.env), "DSH_PERMISSION_MODE="+preset))
	}
	return &fallback{
		reader: with(presetReadOnly),
		writer: with(presetWrite),
		notice: fmt.Sprintf("%s. Baton is using DSH's ACP profile instead, which reports no token usage and cannot ask questions.", cause),
	}
}

func (f *fallback) run(ctx context.Context, turn agent.Turn, report func(agent.Event)) (string, error) {
	report(agent.Event{Kind: agent.Notice, Text: f.notice})
	if turn.ReadOnly {
		return f.reader.Run(ctx, turn, report)
	}
	return f.writer.Run(ctx, turn, report)
}

func (f *fallback) close() error { return errors.Join(f.reader.Close(), f.writer.Close()) }

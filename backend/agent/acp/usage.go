package acp

import "baton/backend/workflow"

// usage is an agent's own meter.
type usage struct {
	InputTokens, OutputTokens, TotalTokens             int64
	CachedReadTokens, CachedWriteTokens, ThoughtTokens int64
}

// tokens gives figures that do not overlap. Agents differ on whether input includes the cache and
// output the reasoning; what the total has beyond those two tells which.
func (u usage) tokens() workflow.Tokens {
	t := workflow.Tokens{Input: u.InputTokens, CacheRead: u.CachedReadTokens, CacheWrite: u.CachedWriteTokens, Output: u.OutputTokens}
	cached, beyond := t.CacheRead+t.CacheWrite, u.TotalTokens-t.Input-t.Output
	if cacheApart := beyond == cached || beyond == cached+u.ThoughtTokens || cached > t.Input; cacheApart {
		beyond -= cached
	} else {
		t.Input -= cached
	}
	if beyond == u.ThoughtTokens {
		t.Output += u.ThoughtTokens
	}
	return t.Plausible()
}

package guard

// Settings are the guards' thresholds. A whole number outside a field's range tag is not valid.
type Settings struct {
	// RepeatedText is how often a passage may come round, with nothing new between, before it stops the agent.
	RepeatedText int `json:"repeated_text" yaml:"repeated_text" range:"3 to 1000"`

	// RepeatedCalls is how many rounds of the same calls with the same results stop the agent.
	RepeatedCalls int `json:"repeated_calls" yaml:"repeated_calls" range:"3 to 100000"`
	// RepeatedPolls takes its place when the agent waits between rounds, or the results change.
	RepeatedPolls int `json:"repeated_polls" yaml:"repeated_polls" range:"3 to 100000"`
	// WaitSeconds is how long a tool call must take to count as waiting.
	WaitSeconds int `json:"wait_seconds" yaml:"wait_seconds" range:"1 to 3600"`

	// StallSeconds is how long an agent may be silent, and ToolSeconds the same while a tool runs.
	StallSeconds int `json:"stall_seconds" yaml:"stall_seconds" range:"1 to 604800"`
	ToolSeconds  int `json:"tool_seconds"  yaml:"tool_seconds"  range:"1 to 604800"`
	// IdleSeconds is how long an agent may go on without calling a tool.
	IdleSeconds int `json:"idle_seconds" yaml:"idle_seconds" range:"1 to 604800"`

	// RemindFailures and StopFailures count failures of one tool with one error, in a row.
	RemindFailures int `json:"remind_failures" yaml:"remind_failures" range:"1 to 1000"`
	StopFailures   int `json:"stop_failures"   yaml:"stop_failures"   range:"2 to 1000"`
}

// Defaults returns the thresholds that apply until a person changes them.
func Defaults() Settings {
	return Settings{
		RepeatedText:   12,
		RepeatedCalls:  10,
		RepeatedPolls:  100,
		WaitSeconds:    2,
		StallSeconds:   10 * 60,
		ToolSeconds:    2 * 60 * 60,
		IdleSeconds:    15 * 60,
		RemindFailures: 2,
		StopFailures:   3,
	}
}

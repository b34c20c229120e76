package workflow

// Problem is one thing wrong with a workflow file.
type Problem struct {
	Code    string `json:"code"`
	Message string `json:"message"` // the cause, then the remedy
	Node    string `json:"node"`
	Line    int    `json:"line"`
}

package acp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	sdk "github.com/coder/acp-go-sdk"
)

const (
	maxMessage = 10<<20 - 2 // bytes; the SDK reads no longer line
	maxBacklog = 256        // updates; the SDK hangs up rather than wait when 1,024 are queued
	maxJunk    = 1000       // lines in a row that are not ACP; a banner or a stray log line is fewer
	keptBytes  = 1000       // of the junk and standard error, for the message when the process fails
)

// output is what a process prints. As an io.Writer it keeps the end of what is not ACP.
type output struct {
	backlog chan struct{}

	mu   sync.Mutex
	tail []byte
}

func newOutput() *output { return &output{backlog: make(chan struct{}, maxBacklog)} }

// sift passes on the messages that Baton acts on, no faster than it does so. It returns nil at the
// end of stdout, and otherwise what was wrong with it.
func (o *output) sift(ctx context.Context, stdout io.Reader, messages io.Writer) error {
	lines := bufio.NewScanner(stdout)
	lines.Buffer(nil, maxMessage)
	for junk := 0; lines.Scan(); {
		line := append(bytes.Clone(lines.Bytes()), '\n')
		var message struct {
			JSONRPC, Method string
			ID              *json.RawMessage
		}
		if json.Unmarshal(line, &message) != nil || message.JSONRPC == "" {
			_, _ = o.Write(line)
			if junk++; junk == maxJunk {
				return errors.New("printed something other than ACP")
			}
			continue
		}
		junk = 0
		if message.Method == sdk.ClientMethodSessionUpdate {
			select {
			case o.backlog <- struct{}{}:
			case <-ctx.Done():
			}
		} else if message.ID == nil && message.Method != "$/cancel_request" {
			continue
		}
		_, _ = messages.Write(line)
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("sent a message of more than %d MB", (maxMessage+2)>>20)
	}
	return nil
}

// handled makes room for another update.
func (o *output) handled() {
	select {
	case <-o.backlog:
	default:
	}
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.tail = append(o.tail, data...)
	o.tail = o.tail[max(len(o.tail)-keptBytes, 0):]
	return len(data), nil
}

func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	if words := strings.TrimSpace(strings.ToValidUTF8(string(o.tail), "")); words != "" {
		return " It last printed:\n" + words
	}
	return ""
}

package dsh

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"baton/backend/agent"
	"baton/backend/process"
)

const (
	startLimit = time.Minute
	outputKept = 8 << 10 // bytes of the host's output, for when it dies
	wordsShown = 600     // bytes of that in a message
)

var (
	announcement = regexp.MustCompile(`(?m)^dsh web: (https?://\S+).*\n`)
	secret       = regexp.MustCompile(`token=\S+`)
)

// openHost starts a host or attaches to one. The caller must serve it. The setup is nil for an
// attached host, and may come with an error.
func openHost(life context.Context, options Options) (*setup, *host, error) {
	ctx, cancel := context.WithTimeoutCause(life, startLimit, fmt.Errorf("no answer in %v", startLimit))
	defer cancel()
	if options.URL != "" {
		h, err := attach(ctx, life, options.URL)
		return nil, h, err
	}
	s, err := prepare(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	h, err := s.start(ctx, life)
	return s, h, err
}

func attach(ctx, life context.Context, address string) (*host, error) {
	h := newHost(life)
	err := h.connect(ctx, address)
	if err == nil {
		return h, nil
	}
	h.end(err)
	remedy := "Start it with `dsh web`, or remove the agent's url so that Baton starts a host of its own."
	if strange, ok := errors.AsType[*mismatchError](err); ok && strange.status == http.StatusUnauthorized {
		remedy = "Set the agent's url to the whole address that `dsh web` printed, with its token."
	}
	shown, _, _ := strings.Cut(address, "?")
	return nil, &agent.SetupError{Message: fmt.Sprintf("Baton cannot use the DSH host at %s: %v. %s", shown, err, remedy)}
}

func (s *setup) start(ctx, life context.Context) (*host, error) {
	said := &hostOutput{address: make(chan string, 1)}
	cmd := s.cmd(s.argv("web", "--no-open", "--host", "127.0.0.1", "--port", "0"))
	cmd.Stdout, cmd.Stderr = said, said
	tree, err := s.processes.Start(cmd)
	if err != nil {
		return nil, fmt.Errorf("start DSH: %w", err)
	}
	h := newHost(life)
	h.tree, h.effort = tree, s.effort
	h.workers.Go(func() {
		h.end(fmt.Errorf("DSH stopped unexpectedly (%s%s). Baton starts it again for the next attempt", status(tree), said.last()))
		_ = os.RemoveAll(s.caches)
	})

	select {
	case address := <-said.address:
		err = h.connect(ctx, address)
	case <-h.ctx.Done():
		if err = context.Cause(life); err == nil {
			err = mismatch("it ended as it started (%s%s)", status(tree), said.last())
		}
	case <-ctx.Done():
		if err = context.Cause(life); err == nil {
			err = mismatch("it printed no address in %v%s", startLimit, said.last())
		}
	}
	if err != nil {
		h.end(err)
		h.shutDown()
		return nil, err
	}
	return h, nil
}

func status(tree *process.Tree) string {
	if err := tree.Wait(); err != nil {
		return err.Error()
	}
	return "exit status 0"
}

// dial picks the wire. A current host puts a token in its address, and a legacy one has none.
func dial(address string) (wire, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		return nil, errors.New("that is not an address like http://127.0.0.1:3080")
	}
	client := newClient(parsed.Scheme + "://" + parsed.Host + strings.TrimSuffix(parsed.Path, "/"))
	if token := parsed.Query().Get("token"); token != "" {
		return &currentWire{client: client, token: token}, nil
	}
	return legacyWire{client}, nil
}

// hostOutput watches for the host's address, and keeps the end of what it prints.
type hostOutput struct {
	address chan string

	mu        sync.Mutex
	text      []byte
	announced bool
}

func (o *hostOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text = append(o.text, p...)
	if !o.announced {
		if match := announcement.FindSubmatch(o.text); match != nil {
			o.address <- string(match[1])
			o.announced, o.text = true, nil
		}
	}
	o.text = o.text[max(0, len(o.text)-outputKept):]
	return len(p), nil
}

func (o *hostOutput) last() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return lastWords(string(o.text))
}

// lastWords is the end of a program's output, without stack frames or tokens, ready to follow a clause.
func lastWords(output string) string {
	var lines []string
	for line := range strings.Lines(secret.ReplaceAllString(output, "token=...")) {
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "at ") {
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 {
		return ""
	}
	words := strings.Join(lines, " ")
	return ": " + strings.ToValidUTF8(words[max(0, len(words)-wordsShown):], "")
}

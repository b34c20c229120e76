package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"github.com/spf13/cobra"

	"baton/app/api"
	"baton/app/httpapi"
	"baton/frontend"
)

const shutdownPatience = 2 * time.Second

func (c *cli) serveCommand() *cobra.Command {
	var port uint16
	cmd := command("serve", "Offer the window's pages and an HTTP API on loopback",
		c.asPerson(func(ctx context.Context, _ []string) error { return c.serve(ctx, port) }))
	cmd.PreRun = func(*cobra.Command, []string) { c.options.Resident = true }
	cmd.Flags().Uint16Var(&port, "port", 3090, "the port's `number`; 0 takes a free one")
	cmd.Flags().BoolVar(&c.options.Rehearse, "rehearse", false, "make every execution started here a rehearsal")
	return cmd
}

func (c *cli) serve(ctx context.Context, port uint16) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return refuse("Cannot listen on port %d (%v). Choose another with --port; 0 takes a free one.", port, errors.Unwrap(err))
	}
	defer listener.Close()

	token := cmp.Or(os.Getenv("BATON_TOKEN"), rand.Text())
	address := fmt.Sprintf("http://%s/?token=%s", listener.Addr(), url.QueryEscape(token))
	if err := c.printLine(struct {
		URL   string `json:"url"`
		Port  int    `json:"port"`
		Token string `json:"token"`
	}{address, listener.Addr().(*net.TCPAddr).Port, token}, "Baton is at %s", address); err != nil {
		return err
	}

	server := &http.Server{
		Handler:           httpapi.Handler(api.New(ctx, c.svc, api.Shell{}), c.svc, frontend.Assets(), token),
		BaseContext:       func(net.Listener) context.Context { return ctx }, // ends the event streams
		ReadHeaderTimeout: 10 * time.Second,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		c.exit = exitInterrupted
	}

	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownPatience)
	defer cancel()
	if server.Shutdown(patience) != nil {
		return server.Close()
	}
	return nil
}

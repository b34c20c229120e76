package cli

import (
	"context"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"baton/app/mcp"
)

func (c *cli) mcpCommand() *cobra.Command {
	return command("mcp", "Offer tools to an agent, as an MCP server on standard input and output",
		c.withService(func(ctx context.Context, _ []string) error {
			dir, _ := os.Getwd() // without it, a tool that needs a folder asks for one
			options := mcp.Options{Version: version, Dir: dir, InExecution: os.Getenv("BATON_AGENT") != ""}
			if isTerminal(os.Stdin) {
				c.note("This waits for an MCP client on standard input. Add `baton mcp` to your agent's servers; Ctrl+C ends it.")
			}
			return mcp.NewServer(c.svc, options).Run(ctx, &sdk.StdioTransport{})
		}))
}

package cli

import (
	"context"
	"fmt"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"baton/app/mcp"
)

const maxMCPMessage = 16 << 20

func (c *cli) mcpCommand() *cobra.Command {
	return command("mcp", "Offer tools to an agent, as an MCP server on standard input and output",
		c.withService(func(ctx context.Context, _ []string) error {
			dir, _ := os.Getwd() // without it, a tool that needs a folder asks for one
			options := mcp.Options{Version: version, Dir: dir, InExecution: os.Getenv("BATON_AGENT") != ""}
			if isTerminal(os.Stdin) {
				c.note("This waits for an MCP client on standard input. Add `baton mcp` to your agent's servers; Ctrl+C ends it.")
			}
			if err := mcp.NewServer(c.svc, options).Run(ctx, &sdk.StdioTransport{MaxLineLength: maxMCPMessage}); err != nil {
				return fmt.Errorf("%w. Each message must be one line of JSON, of at most %d MiB", err, maxMCPMessage>>20)
			}
			return nil
		}))
}

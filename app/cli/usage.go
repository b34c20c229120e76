package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"baton/backend/service"
)

const unknown = "unknown"

func (c *cli) usageCommand() *cobra.Command {
	var dir string
	cmd := command("usage [ID]", "Print the tokens and the cost of an execution, or of all those of a project",
		c.withService(func(ctx context.Context, args []string) error {
			request := service.UsageRequest{Dir: cmp.Or(dir, ".")}
			if len(args) > 0 {
				if dir != "" {
					return refuse("Give an execution's id or --dir, not both.")
				}
				request = service.UsageRequest{Execution: args[0]}
			}
			usage, err := c.svc.Usage(ctx, request)
			if err != nil {
				return err
			}
			return c.print(usage, func(w io.Writer) { writeUsage(w, usage) })
		}))
	cmd.Flags().StringVar(&dir, "dir", "", "the project's `folder` (default: the current one)")
	return cmd
}

func writeUsage(w io.Writer, usage service.Usage) {
	if usage.Total.Tokens == nil && !usage.Total.Incomplete {
		fmt.Fprintln(w, "No model has been called yet.")
		return
	}
	type sum struct {
		by string
		service.UsageRow
	}
	var sums []sum
	add := func(by string, rows ...service.UsageRow) {
		for _, row := range rows {
			sums = append(sums, sum{by, row})
		}
	}
	add("node", usage.Nodes...)
	add("role", usage.Roles...)
	add("execution", usage.Executions...)
	usage.Total.Name = "all"
	add("total", usage.Total)

	writeTable(w, sums, "BY NAME INPUT CACHE-READ CACHE-WRITE OUTPUT CALLS HIT-RATE COST", func(s sum) []any {
		t := s.Tokens
		if t == nil {
			return []any{s.by, s.Name, unknown, unknown, unknown, unknown, "-", "-", "-"}
		}
		hitRate, cost := "-", "-"
		if s.HitRate != nil {
			hitRate = fmt.Sprintf("%.0f%%", *s.HitRate*100)
		}
		if s.Cost != nil {
			cost = strings.TrimSpace(fmt.Sprintf("%.4f %s", *s.Cost, usage.Currency))
		}
		return []any{
			s.by, s.Name + when(s.Incomplete, " (incomplete)"), humanize.Comma(t.Input), humanize.Comma(t.CacheRead),
			humanize.Comma(t.CacheWrite), humanize.Comma(t.Output), s.Calls, hitRate, cost,
		}
	})
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"baton/backend/service"
)

const unknown = "unknown"

var usageGroups = []string{"day", "stage", "node", "role", "model", "project", "execution"}

// usageQuery is the flags of `baton usage`.
type usageQuery struct {
	service.UsageRequest
	all bool
	by  []string
	csv string
}

func (c *cli) usageCommand() *cobra.Command {
	var query usageQuery
	var cmd *cobra.Command
	cmd = command("usage [ID]...", "Print the tokens, time and cost of executions, of a project or of all projects",
		c.withService(func(ctx context.Context, args []string) error {
			if err := query.complete(args, cmd.Flags().Changed); err != nil {
				return err
			}
			if query.csv != "" {
				return c.exportUsage(ctx, query.UsageRequest, query.csv)
			}
			usage, err := c.svc.Usage(ctx, query.UsageRequest)
			if err != nil {
				return err
			}
			return c.print(usage, func(w io.Writer) { writeUsage(w, usage, query.by) })
		}))
	flags := cmd.Flags()
	flags.StringVar(&query.Dir, "dir", "", "the project's `folder` (default: the current one)")
	flags.BoolVar(&query.all, "all", false, "all projects")
	flags.IntVar(&query.Days, "days", 0, "only the last `N` days, today included")
	flags.StringVar(&query.From, "from", "", "the first `day`, such as 2027-01-31")
	flags.StringVar(&query.To, "to", "", "the last `day`")
	flags.StringSliceVar(&query.by, "by", nil, "the `sums` to print: "+strings.Join(usageGroups, ", "))
	flags.StringVar(&query.csv, "csv", "", "write a table for a spreadsheet to this `file`, or with - to standard output")
	return cmd
}

// complete checks the flags against each other, and fills in their defaults.
func (q *usageQuery) complete(ids []string, given func(flag string) bool) error {
	for i, group := range q.by {
		if q.by[i] = strings.ToLower(strings.TrimSpace(group)); !slices.Contains(usageGroups, q.by[i]) {
			return refuse("Usage cannot be summed by %q. Choose among %s.", group, strings.Join(usageGroups, ", "))
		}
	}
	switch {
	case given("csv") && q.csv != "-" && !strings.EqualFold(filepath.Ext(q.csv), ".csv"):
		return refuse("--csv takes a file whose name ends in .csv, or - for standard output, not %q.", q.csv)
	case given("csv") && given("by"):
		return refuse("--csv writes a line for each day, project, stage, role and model, so leave out --by.")
	case given("days") && q.Days < 1:
		return refuse("--days must be at least 1, which is today.")
	case q.all && (q.Dir != "" || len(ids) > 0):
		return refuse("--all covers every project, so give no --dir or execution with it.")
	case len(ids) == 0 && slices.Contains(q.by, "node"):
		return refuse("Only an execution is summed by node. Give its id, or use --by stage.")
	}
	q.Executions, q.Daily = ids, slices.Contains(q.by, "day")
	defaults := []string{"stage", "role", "project"}
	if len(ids) > 0 {
		defaults = []string{"node", "role", "execution"}
	} else if !q.all {
		q.Dir, defaults = cmp.Or(q.Dir, "."), []string{"stage", "role", "execution"}
	}
	if len(q.by) == 0 {
		q.by = defaults
	}
	return nil
}

func (c *cli) exportUsage(ctx context.Context, request service.UsageRequest, file string) error {
	if file == "-" {
		data, err := c.svc.UsageCSV(ctx, request)
		if err != nil {
			return err
		}
		return c.printDocument(map[string]string{"csv": string(data)}, string(data))
	}
	if err := c.svc.SaveUsage(ctx, request, file); err != nil {
		return err
	}
	return c.printLine(map[string]string{"path": file}, "Wrote %s.", file)
}

func writeUsage(w io.Writer, usage service.Usage, groups []string) {
	if len(usage.Stages) == 0 {
		fmt.Fprintln(w, "No agent or check has worked here"+when(usage.From+usage.To != "", " in that period")+". Rehearsals are not counted.")
		return
	}
	type sum struct {
		by string
		service.UsageRow
	}
	rows := map[string][]service.UsageRow{
		"day": usage.Days, "stage": usage.Stages, "node": usage.Nodes, "role": usage.Roles, "model": usage.Models,
		"project": usage.Projects, "execution": usage.Executions,
	}
	var sums []sum
	for _, by := range groups {
		for _, row := range rows[by] {
			sums = append(sums, sum{by, row})
		}
	}
	usage.Total.Name = "all"
	sums = append(sums, sum{"total", usage.Total})

	writeTable(w, sums, "BY NAME INPUT CACHE-READ CACHE-WRITE OUTPUT CALLS HIT-RATE COST TIME", func(s sum) []any {
		name, worked := cmp.Or(s.Name, unknown), workedFor(s.Seconds)
		t := s.Tokens
		if t == nil {
			count := cmp.Or(when(s.Incomplete, unknown), "-")
			return []any{s.by, name, count, count, count, count, "-", "-", "-", worked}
		}
		hitRate, cost := "-", "-"
		if s.HitRate != nil {
			hitRate = fmt.Sprintf("%.0f%%", *s.HitRate*100)
		}
		if s.Cost != nil {
			cost = strings.TrimSpace(fmt.Sprintf("%.4f %s", *s.Cost, usage.Currency))
		}
		return []any{
			s.by, name + when(s.Incomplete, " (incomplete)"), humanize.Comma(t.Input), humanize.Comma(t.CacheRead),
			humanize.Comma(t.CacheWrite), humanize.Comma(t.Output), s.Calls, hitRate, cost, worked,
		}
	})
}

func workedFor(seconds float64) time.Duration {
	worked := time.Duration(seconds * float64(time.Second))
	if worked < time.Second {
		return worked.Round(time.Millisecond)
	}
	return worked.Round(time.Second)
}

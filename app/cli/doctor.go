package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"

	"github.com/spf13/cobra"

	"baton/app/desktop/gpu"
	"baton/backend/service"
)

func (c *cli) doctorCommand() *cobra.Command {
	return command("doctor", "Say what is installed, what is missing and how to fix it",
		func(cmd *cobra.Command, _ []string) error {
			diagnosis, err := c.diagnose(cmd.Context())
			if err != nil {
				return err
			}
			if runtime.GOOS == "linux" {
				diagnosis.Findings = append(diagnosis.Findings, service.Finding{
					Name:   "window",
					Status: "ok",
					Detail: gpu.Choose(os.DirFS("/")).Reason,
					Remedy: "If the window is blank or does not open, `baton serve` offers the same pages in a browser.",
				})
			}
			return c.print(diagnosis, func(w io.Writer) { writeDiagnosis(w, diagnosis) })
		})
}

func (c *cli) diagnose(ctx context.Context) (service.Diagnosis, error) {
	if err := c.open(ctx); err != nil {
		return service.DiagnoseUnopened(c.options.Dirs, err), nil
	}
	return c.svc.Doctor(ctx)
}

func writeDiagnosis(w io.Writer, diagnosis service.Diagnosis) {
	for _, finding := range diagnosis.Findings {
		fmt.Fprintf(w, "%-8s %s: %s\n", finding.Status, finding.Name, finding.Detail)
		if finding.Remedy != "" {
			fmt.Fprintf(w, "%-8s %s\n", "", finding.Remedy)
		}
	}
	dirs := diagnosis.Dirs
	fmt.Fprintf(w, "\nData     %s\nConfig   %s\nState    %s\nCache    %s\n", dirs.Data, dirs.Config, dirs.State, dirs.Cache)
}

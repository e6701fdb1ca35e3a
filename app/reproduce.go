package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/report"
)

func reproduceCommand() *cobra.Command {
	var o report.Options
	cmd := &cobra.Command{
		Use:   "reproduce [EXPERIMENT…]",
		Short: "Run the papers' experiments, and write a report",
		Long: `Run the papers' experiments, and write report.md, its figures and results.csv.

All of them take about 40 minutes of processor time, shared among the cores.
Results are kept in --out as they come, so the same command goes on after an
interruption. The experiments are:

` + report.Experiments() + `

--data-dir may hold coil20, eth80, ballet, sr/train69, sr/table3 and sr/set5.
Otherwise data comes from the catalogue's cache. Nothing is downloaded: rows
whose data is missing are marked "not run", with the way to get it.`,
		Example: `  kronoscope reproduce --quick --out report
  kronoscope reproduce hidden-size epochs --data-dir data --out report`,
	}
	cmd.Flags().StringVar(&o.Out, "out", "", "keep the results and the report in `DIR`")
	cmd.Flags().StringVar(&o.DataDir, "data-dir", "", "look for the data sets in `DIR`")
	cmd.Flags().BoolVar(&o.Quick, "quick", false, "take about a minute, for figures that are not comparable with the papers'")
	cmd.Flags().BoolVar(&o.ReportOnly, "report-only", false, "train nothing, and report the results so far")
	cmd.Flags().IntVar(&o.Threads, "threads", 0, "train `N` models at a time (default: one for each core)")
	_ = cmd.MarkFlagRequired("out") // the flag is there
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		o.Experiments, o.Force = args, guardOf(cmd).Force
		return runReproduce(cmd, o, *asJSON)
	}
	return cmd
}

func runReproduce(cmd *cobra.Command, o report.Options, asJSON bool) error {
	if err := o.Check(); err != nil {
		return usageError{err}
	}
	bar := newProgress(cmd)
	o.Warn = func(warning string) {
		bar.close()
		warn(cmd, "%s", warning)
	}
	show := data.Progress(bar.show)
	if bar.terminal == nil {
		show = logStages(cmd)
	}
	result, err := report.Run(cmd.Context(), o, show)
	bar.close()
	switch {
	case errors.Is(err, context.Canceled):
		cmd.PrintErrf("The results so far are kept in %s. The same command goes on from them.\n", o.Out)
		if asJSON {
			return errors.Join(err, printJSON(cmd, struct {
				Status train.Status `json:"status"`
			}{train.Interrupted}))
		}
		return err
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd, result)
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), result)
	return err
}

// logStages writes a line as each stage begins, for the log of a long run.
func logStages(cmd *cobra.Command) data.Progress {
	var last string
	return func(stage string, _, _ int64) {
		if stage != last {
			cmd.PrintErrln(stage)
		}
		last = stage
	}
}

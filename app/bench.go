package app

import (
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"kronoscope/model/bench"
)

type benchFlags struct {
	data    *dataFlags
	threads int
	seconds float64
	json    *bool
}

func benchCommand() *cobra.Command {
	var f benchFlags
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure this machine's speed",
		Long: `Train each model briefly on its default settings, draw samples, and classify the
test images by 1-NN, under each kernel that this processor can run. If
KRONOSCOPE_KERNEL is set, only that one is measured.

GFLOP/s counts the matrix products alone, without the zeros that they pass over.
For sampling, an image is one Gibbs step of one chain.`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.json, f.data = addJSONFlag(cmd), addDataFlags(cmd)
	addThreadsFlag(cmd, &f.threads)
	cmd.Flags().Float64Var(&f.seconds, "seconds", 0.5, "train each model for up to `S` seconds")
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command) error {
	if !(f.seconds > 0 && f.seconds <= 3600) {
		return misuse("seconds must be above 0 and at most 3600")
	}
	d, err := f.data.open()
	if err != nil {
		return err
	}
	bar := newProgress(cmd)
	report, err := bench.Run(cmd.Context(), d, bench.Options{
		Threads: f.threads, Each: time.Duration(f.seconds * float64(time.Second)), Progress: bar.show,
	})
	bar.close()
	if err != nil {
		return err
	}
	if *f.json {
		return printJSON(cmd, report)
	}
	return printBench(cmd.OutOrStdout(), report)
}

func printBench(out io.Writer, report *bench.Report) error {
	fmt.Fprintf(out, "%s; threads: %d; kernel in use: %s", report.Data, report.Threads, report.Kernel)
	if report.PeakGFLOPS > 0 {
		fmt.Fprintf(out, "; measured peak: %.0f GFLOP/s", report.PeakGFLOPS)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(w, "\n\nkernel\tworkload\thidden\tbatch\timages/s\ts/pass\tGFLOP/s\tof peak\t\n")
	for _, r := range report.Results {
		batch, gflops, share := "-", "-", "-"
		if r.GFLOPS > 0 {
			batch, gflops = fmt.Sprint(r.Batch), fmt.Sprintf("%.1f", r.GFLOPS)
			if report.PeakGFLOPS > 0 {
				share = fmt.Sprintf("%.0f%%", 100*r.GFLOPS/report.PeakGFLOPS)
			}
		}
		fmt.Fprintf(w, "%s\t%s\t%v\t%s\t%.0f\t%.3f\t%s\t%s\t\n",
			r.Kernel, r.Workload, r.Hidden, batch, r.ImagesPerSecond, r.PassSeconds, gflops, share)
	}
	return w.Flush()
}

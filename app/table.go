package app

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/explore"
	"kronoscope/model/table"
	"kronoscope/model/train"
)

type tableFlags struct {
	out, data string
	threads   int
	json      *bool
}

func tableCommand() *cobra.Command {
	var f tableFlags
	cmd := &cobra.Command{
		Use:   "table DIR|RUN.npz...",
		Short: "Make the table for a paper",
		Long: `Make a table of test figures, with weights and seconds, from sweeps, folders of runs
or run files. Runs that differ only in their seed or fold become one row: the mean,
and one standard deviation.

Below them come the untrained model, PCA of the same size and raw pixels, on the
same splits. Those need the data: give --data if it has moved.

Without --out or --json, Markdown is printed. The LaTeX is a table to \input, and needs no package.`,
		Example: `  kronoscope table rates --out table.tex
  kronoscope table runs/*.npz --out table.csv`,
		Args: arguments(1, anyNumber),
		RunE: f.run,
	}
	cmd.Flags().StringVar(&f.out, "out", "", "write the table to `FILE`, which ends in .md, .tex or .csv")
	cmd.Flags().StringVar(&f.data, "data", "", "the `PATH` of the runs' data, if it has moved")
	addThreadsFlag(cmd, &f.threads)
	f.json = addJSONFlag(cmd)
	return cmd
}

func (f *tableFlags) run(cmd *cobra.Command, paths []string) error {
	ending := strings.ToLower(filepath.Ext(f.out))
	if f.out != "" {
		if !slices.Contains(table.Endings(), ending) {
			return misuse("--out must end in .md, .tex or .csv, and %s does not", f.out)
		}
		if err := checkOutput(cmd, f.out, output.Table, append(runInputs(paths...), f.data)...); err != nil {
			return err
		}
	}
	t, err := f.build(cmd, paths)
	if err != nil {
		return err
	}
	for _, text := range t.Warnings {
		warn(cmd, "in the table, %s", text)
	}
	if f.out != "" {
		var text bytes.Buffer
		if err := t.Write(&text, ending); err != nil {
			return err
		}
		if err := data.ReplaceFile(f.out, &text); err != nil {
			return err
		}
	}
	switch {
	case *f.json:
		return printJSON(cmd, tableSummary{t, f.out})
	case f.out == "":
		return t.Write(cmd.OutOrStdout(), ".md")
	}
	return nil
}

// tableSummary is what table prints. Its JSON keys are a contract.
type tableSummary struct {
	*table.Paper
	Out string `json:"out,omitzero"`
}

func (f *tableFlags) build(cmd *cobra.Command, paths []string) (*table.Paper, error) {
	bar := newProgress(cmd)
	defer bar.close()
	options := table.Options{Threads: f.threads, Progress: bar.show, Open: func(r *train.Run) (*data.Dataset, error) {
		source := r.Data.Source
		source.Data = cmp.Or(f.data, source.Data)
		return openRunData(cmd, r, source)
	}}
	if len(paths) == 1 && explore.IsFolder(paths[0]) {
		folder, err := openSweep(cmd, paths[0])
		if err != nil {
			return nil, err
		}
		return folder.Paper(cmd.Context(), options)
	}
	var runs []*train.Run
	for _, path := range paths {
		found, err := openRuns(cmd, path)
		if err != nil {
			return nil, err
		}
		runs = append(runs, found...)
	}
	return table.NewPaper(cmd.Context(), runs, options)
}

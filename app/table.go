package app

import (
	"bytes"
	"cmp"
	"os"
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
		Use:   "table SWEEP|RUN.npz...",
		Short: "Make the table for a paper",
		Long: `Make a table of test figures, with weights and seconds. Runs that differ only in
their seed or fold become one row: the mean, and one standard deviation.

Below them come the untrained model, PCA of the same size and raw pixels, on the
same splits. Those need the data: give --data if it has moved.

Without --out or --json, Markdown is printed. The LaTeX is a table to \input, and needs no package.`,
		Example: `  kronoscope table rates --out table.tex
  kronoscope table runs/*.npz --out table.csv`,
		Args: cobra.MinimumNArgs(1),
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
		inputs := slices.Clone(paths)
		for _, path := range paths {
			inputs = append(inputs, filepath.Join(path, "results.csv"))
		}
		if err := checkOutput(cmd, f.out, output.Table, append(inputs, f.data)...); err != nil {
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
	var runs []*train.Run
	for _, path := range paths {
		if !isFolder(path) {
			r, err := train.Open(path)
			if err != nil {
				return nil, err
			}
			runs = append(runs, r)
			continue
		}
		folder, err := explore.OpenFolder(path)
		if err != nil {
			return nil, err
		}
		for _, text := range folder.Warnings {
			warn(cmd, "%s", text)
		}
		if len(paths) == 1 {
			return folder.Paper(cmd.Context(), options)
		}
		for _, c := range folder.Cells {
			if c.Run != nil {
				runs = append(runs, c.Run)
			}
		}
	}
	return table.NewPaper(cmd.Context(), runs, options)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

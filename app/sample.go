package app

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/figure"
)

type sampleFlags struct {
	options    model.SampleOptions
	class, out string
	json       *bool
}

// sampleFormat is a kind of file that samples can be saved as.
type sampleFormat struct {
	extension string
	kind      output.Kind
	most      int // samples
	save      func(cmd *cobra.Command, path string, r *train.Run, o model.SampleOptions) error
}

var sampleFormats = []sampleFormat{
	{".npz", output.Samples, 100_000, saveSampleArrays},
	{".png", output.Picture, figure.MostOnSheet, saveSampleSheet},
	{".svg", output.Picture, figure.MostOnSheet, saveSampleSheet},
	{".pdf", output.Picture, figure.MostOnSheet, saveSampleSheet},
	{".gif", output.Picture, figure.MostOnSheet, saveSampleAnimation},
}

func sampleCommand() *cobra.Command {
	var f sampleFlags
	cmd := &cobra.Command{
		Use:   "sample RUN.npz --out F.npz|png|gif",
		Short: "Draw new images from a saved run",
		Long: `Draw new images from the distribution that a run has learned. It needs no data.

An .npz file holds X, images × rows × columns in [0, 1], and for a classifier y,
the index of the class that each was asked to have. A PNG, SVG or PDF is a sheet of
them, and a GIF shows them forming from noise.`,
		Example: `  kronoscope train --model mvrbm --out run.npz
  kronoscope sample run.npz --count 100 --out samples.png`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.out, "out", "", "write the samples to `FILE`")
	flags.IntVar(&f.options.Count, "count", 100, "draw `N` images")
	flags.StringVar(&f.class, "class", "", "ask a classifier for the class of this `NAME` (default: the classes take turns)")
	flags.Uint64Var(&f.options.Seed, "seed", 1, "the same `S` gives the same images")
	addThreadsFlag(cmd, &f.options.Threads)
	f.json = addJSONFlag(cmd)
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

func (f *sampleFlags) run(cmd *cobra.Command, path string) error {
	format, err := f.format()
	if err != nil {
		return err
	}
	r, err := train.Open(path)
	if err != nil {
		return err
	}
	if err := checkOutput(cmd, f.out, format.kind, path); err != nil {
		return err
	}
	o := f.options
	if cmd.Flags().Changed("class") {
		class, err := findClass(r, f.class)
		if err != nil {
			return err
		}
		o.Classes = slices.Repeat([]int{class}, o.Count)
	}
	bar := newProgress(cmd)
	o.Progress = func(done, total int64) { bar.show("sampling", done, total) }
	err = format.save(cmd, f.out, r, o)
	bar.close()
	if errors.Is(err, model.ErrNoDensity) {
		return fmt.Errorf("%w; train it with --gain-cap 0.999, or the default preset", err)
	}
	if err != nil {
		return err
	}
	if !r.Shape().Linear() && !r.Settings.Persistent {
		warn(cmd, "this run was trained without persistent chains, so its samples may be blank or specks")
	}
	if !*f.json {
		return nil
	}
	result := sampled{Out: f.out, Model: r.Settings.Model, Count: o.Count, Seed: o.Seed}
	if o.Classes != nil {
		result.Class = r.Data.Classes[o.Classes[0]]
	}
	return printJSON(cmd, result)
}

// sampled is what sample prints. Its JSON keys are a contract.
type sampled struct {
	Out   string     `json:"out"`
	Model model.Kind `json:"model"`
	Count int        `json:"count"`
	Seed  uint64     `json:"seed"`
	Class string     `json:"class,omitzero"`
}

func (f *sampleFlags) format() (sampleFormat, error) {
	var known []string
	for _, format := range sampleFormats {
		known = append(known, format.extension)
		if !strings.EqualFold(filepath.Ext(f.out), format.extension) {
			continue
		}
		if n := f.options.Count; n < 1 || n > format.most {
			return format, misuse("--count must be from 1 to %d for a %s file, not %d", format.most, format.extension, n)
		}
		return format, nil
	}
	return sampleFormat{}, misuse("--out must end in one of %s, and %s does not", strings.Join(known, ", "), f.out)
}

// findClass takes a name in another letter case too, unless that could mean two classes.
func findClass(r *train.Run, name string) (int, error) {
	if !r.Shape().Predicts() {
		return 0, misuse("--class needs a classifier, and %s learned from no labels", r.Settings.Model.Title())
	}
	if i := slices.Index(r.Data.Classes, name); i >= 0 {
		return i, nil
	}
	alike := func(class string) bool { return strings.EqualFold(class, strings.TrimSpace(name)) }
	i := slices.IndexFunc(r.Data.Classes, alike)
	if i < 0 || slices.ContainsFunc(r.Data.Classes[i+1:], alike) {
		return 0, misuse("the run has no class %q; it knows %q", name, r.Data.Classes)
	}
	return i, nil
}

func saveSampleArrays(cmd *cobra.Command, path string, r *train.Run, o model.SampleOptions) error {
	samples, err := r.Sample(cmd.Context(), o)
	if err != nil {
		return err
	}
	var content bytes.Buffer
	if err := samples.WriteNPZ(&content); err != nil {
		return err
	}
	return data.ReplaceFile(path, &content)
}

func saveSampleSheet(cmd *cobra.Command, path string, r *train.Run, o model.SampleOptions) error {
	samples, err := r.Sample(cmd.Context(), o)
	if err != nil {
		return err
	}
	return figure.SaveSamples(cmd.Context(), path, r, samples)
}

func saveSampleAnimation(cmd *cobra.Command, path string, r *train.Run, o model.SampleOptions) error {
	progress := func(_ string, done, total int64) { o.Progress(done, total) }
	return figure.SaveAnnealing(cmd.Context(), path, r, o, progress)
}

package app

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
)

type inspectFlags struct {
	data    *dataFlags
	export  string
	sheet   string
	seed    uint64
	holdout *float64 // nil for the default
	json    *bool
}

func inspectCommand() *cobra.Command {
	var f inspectFlags
	cmd := &cobra.Command{
		Use:   "inspect DATA",
		Short: "Show how data is read, and export it clean",
		Long: `Show how a file, a folder or a set of the catalogue is read: its images, its
classes, what had to be guessed and what could not be used. --sheet saves
thumbnails, with a row for each class.

--export writes every image, in file order, for numpy.load: X (N x rows x cols,
float32 from 0 to 1; with --colour, x 3 for red, green and blue), is_train,
is_validation, is_test, groups, files and, where there are labels, y and classes. The
split is that of a run with the same settings, --seed and --holdout.`,
		Args: arguments(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.json, f.data = addJSONFlag(cmd), addReadingFlags(cmd)
	cmd.Flags().StringVar(&f.export, "export", "", "write the images as read to `CLEAN.npz`")
	cmd.Flags().StringVar(&f.sheet, "sheet", "", "save thumbnails of the images as read to `SHEET.png`")
	cmd.Flags().Uint64Var(&f.seed, "seed", 1, "split the images as a run with seed `S` does")
	cmd.Flags().Func("holdout", "hold out this `SHARE` for validation, as a run with that setting does", func(text string) error {
		var s train.Settings
		f.holdout = &s.Holdout
		return train.Holdout.Set(&s, text)
	})
	return cmd
}

// inspection is what inspect reports. Its lists are never null.
type inspection struct {
	Name            string   `json:"name"`
	Count           int      `json:"count"`
	Rows            int      `json:"rows"`
	Cols            int      `json:"cols"`
	Colour          bool     `json:"colour"`
	Classes         []string `json:"classes"`
	ClassCounts     []int    `json:"class_counts"`
	TrainCount      int      `json:"train_count"`
	ValidationCount int      `json:"validation_count"`
	TestCount       int      `json:"test_count"`
	UnlabelledCount int      `json:"unlabelled_count,omitzero"` // of the training images, where others have labels
	Fingerprint     string   `json:"fingerprint"`
	Guesses         []string `json:"guesses"`
	Warnings        []string `json:"warnings"`
}

func (f *inspectFlags) run(cmd *cobra.Command, name string) error {
	if name == "" {
		return misuse("DATA is empty: give a path, or a name such as mnist")
	}
	f.data.source.Data = name
	if f.sheet != "" && (!strings.EqualFold(filepath.Ext(f.sheet), ".png") || resolved(f.sheet) == resolved(f.export)) {
		return misuse("--sheet %s: give it a name of its own that ends in .png", f.sheet)
	}
	for kind, path := range map[output.Kind]string{output.Export: f.export, output.Picture: f.sheet} {
		if path == "" {
			continue
		}
		if err := checkOutput(cmd, path, kind, name, f.data.source.Test, f.data.source.Labels); err != nil {
			return err
		}
	}
	d, err := f.data.open()
	if err != nil {
		return err
	}
	parts := d.Parts(f.seed, *cmp.Or(f.holdout, new(d.DefaultHoldout(f.seed))))
	if f.export != "" {
		if err := exportImages(cmd.Context(), parts, f.export); err != nil {
			return err
		}
	}
	if f.sheet != "" {
		if err := saveSheet(d.All, f.sheet); err != nil {
			return err
		}
	}
	if *f.json {
		return printJSON(cmd, inspect(d, parts))
	}
	return inspect(d, parts).print(cmd.OutOrStdout())
}

func inspect(d *data.Dataset, parts data.Parts) inspection {
	all := d.All
	validation := 0
	if parts.Validation != nil {
		validation = parts.Validation.Len()
	}
	counts := make([]int, len(all.Classes))
	for i, labelled := 0, all.Labelled(); all.Classes != nil && i < labelled.Len(); i++ {
		counts[labelled.Label(i)]++
	}
	return inspection{
		Name: d.Name, Count: all.Len(), Rows: all.ImageSize().Rows, Cols: all.Cols, Colour: all.InColour(),
		Classes: append([]string{}, all.Classes...), ClassCounts: counts,
		TrainCount: parts.Train.Len(), ValidationCount: validation, TestCount: parts.Test.Len(), Fingerprint: d.Fingerprint(),
		UnlabelledCount: parts.Train.Len() - parts.Train.Labelled().Len(),
		Guesses:         append([]string{}, d.Guesses...), Warnings: append([]string{}, d.Warnings...),
	}
}

func (in inspection) print(out io.Writer) error {
	const listed = 12
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "data\t%s\n", in.Name)
	kind := ""
	if in.Colour {
		kind = ", in colour"
	}
	fmt.Fprintf(w, "images\t%d of %dx%d%s\n", in.Count, in.Rows, in.Cols, kind)
	fmt.Fprintf(w, "split\t%d for training, %d for validation, %d for testing\n", in.TrainCount, in.ValidationCount, in.TestCount)
	var classes []string
	for i, class := range in.Classes[:min(len(in.Classes), listed)] {
		classes = append(classes, fmt.Sprintf("%q (%d)", class, in.ClassCounts[i]))
	}
	if more := len(in.Classes) - listed; more > 0 {
		classes = append(classes, fmt.Sprintf("and %d more", more))
	}
	if classes == nil {
		fmt.Fprintln(w, "classes\tnone")
	} else {
		fmt.Fprintf(w, "classes\t%d: %s\n", len(in.Classes), strings.Join(classes, ", "))
	}
	if in.UnlabelledCount > 0 {
		fmt.Fprintf(w, "labels\t%d training images have one, and %d none\n", in.TrainCount-in.UnlabelledCount, in.UnlabelledCount)
	}
	for _, guess := range in.Guesses {
		fmt.Fprintf(w, "guess\t%s\n", guess)
	}
	return w.Flush()
}

// showData tells standard error how the data of a new run was read. A guess that could be wrong names the flag that overrules it.
func showData(cmd *cobra.Command, d *data.Dataset, parts data.Parts) {
	in := inspect(d, parts)
	in.Guesses = slices.DeleteFunc(in.Guesses, func(guess string) bool { return !strings.Contains(guess, "--") })
	_ = in.print(cmd.ErrOrStderr()) // the work goes on without it
}

func saveSheet(images *data.Set, path string) error {
	var content bytes.Buffer
	if err := png.Encode(&content, images.Sheet()); err != nil {
		return err
	}
	return output.ReplacePicture(path, &content)
}

// exportImages streams the data into a file that appears whole or not at all.
func exportImages(ctx context.Context, parts data.Parts, path string) error {
	content, sink := io.Pipe()
	defer content.Close()
	defer context.AfterFunc(ctx, func() { sink.CloseWithError(ctx.Err()) })()
	go func() { sink.CloseWithError(parts.WriteNPZ(sink)) }()
	if err := data.ReplaceFile(path, content); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	return nil
}

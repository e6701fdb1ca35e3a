package plot

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
)

// An Exporter saves every figure of a run in a folder.
type Exporter struct {
	Run      *train.Run
	Data     *data.Dataset // nil if it is not at hand
	Options  Options
	Guard    output.Guard // the run's data is protected whether or not it knows of that
	Threads  int
	Progress data.Progress // may be nil
}

// ExportAll writes to a folder every kind of figure in every format, the animation,
// the run, and the command that reproduces it. Figures that the run has no use
// or no data for are listed as left out. Other files in the folder stay.
func (f Exporter) ExportAll(ctx context.Context, folder string) error {
	var notes bytes.Buffer
	notes.WriteString(notesHeading(f.Run))
	if line, err := f.Run.Command(); err == nil {
		fmt.Fprintf(&notes, "# The first command trains it again, and the second draws these figures.\n%s --out again.npz\n", line)
	} else {
		fmt.Fprintln(&notes, "# The first command trains it again from its record, and the second draws these figures.")
		fmt.Fprintln(&notes, "kronoscope train --replay run.npz --out again.npz")
	}
	fmt.Fprintln(&notes, train.CommandLine(f.Options.Arguments(AllKinds, "again", "again.npz")))
	if err := f.prepareFolder(folder, notes.Bytes()); err != nil {
		return err
	}

	s := Input{Run: f.Run, Data: f.Data}
	if f.Data != nil {
		s.Parts = new(f.Run.Settings.Split(f.Data))
	}
	for i, kind := range Kinds {
		if f.Progress != nil {
			f.Progress(kind.Name, int64(i), int64(len(Kinds)))
		}
		if err := f.saveKind(ctx, folder, kind, &s, &notes); err != nil {
			return err
		}
	}
	if f.Data != nil {
		overview := Figure{Kind: Overview, Input: s, Options: f.Options}
		overview.Warn = func(mismatch string) {
			fmt.Fprintf(&notes, "# The animation is only like the run, since %s.\n", mismatch)
		}
		look := &overview.Options.Look
		look.Width, look.Height, look.DPI, look.FontSize = 0, 0, 0, 0
		if err := overview.Save(ctx, filepath.Join(folder, "overview.gif"), f.Threads, f.Progress); err != nil {
			return err
		}
	}
	return data.ReplaceFile(filepath.Join(folder, notesFile), &notes)
}

func (f Exporter) saveKind(ctx context.Context, folder string, kind Kind, s *Input, notes *bytes.Buffer) error {
	if kind.Measure != nil && (s.Parts != nil || kind.MeasuresAlone) {
		if err := kind.Measure(ctx, s, f.Threads); err != nil {
			return err
		}
	}
	figure := Figure{Kind: kind, Input: *s, Options: f.Options}
	if why := figure.WhyEmpty(); why != "" {
		fmt.Fprintf(notes, "# Left out: %s. %s\n", kind.Name, oneLine(why))
		return nil
	}
	for _, extension := range kind.Extensions() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if extension == ".gif" {
			continue
		}
		if err := figure.Save(ctx, filepath.Join(folder, kind.Name+extension), f.Threads, nil); err != nil {
			return err
		}
	}
	return nil
}

// oneLine keeps a name from breaking out of a comment.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Package dialog holds the window's dialogs, a file or a few each.
package dialog

import (
	"context"
	"errors"
	"os"

	"kronoscope/data"
	"kronoscope/model/words"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// ExportPreferences are the settings that the user last chose.
type ExportPreferences struct {
	plot.Look
	Format string `json:"format,omitzero"` // the ending of a still picture's file
	Folder string `json:"folder,omitzero"` // the one that anything was last saved to
}

// An Exporter opens the dialog. A window has one.
type Exporter struct {
	host  host.Host
	prefs *ExportPreferences
}

// NewExporter makes an exporter, which keeps the preferences up to date.
func NewExporter(h host.Host, prefs *ExportPreferences) *Exporter {
	if (plot.Figure{Kind: plot.Filters, Options: plot.Options{Look: prefs.Look}}).Check(".png") != nil {
		*prefs = ExportPreferences{} // a damaged file is not worth an error
	}
	files := h.Kit().Files
	if info, err := os.Stat(prefs.Folder); err == nil && info.IsDir() {
		files.Folder = prefs.Folder
	}
	files.OnSave = func(folder string) { prefs.Folder = folder }
	return &Exporter{host: h, prefs: prefs}
}

// A Figure is something to export.
type Figure struct {
	plot.Figure        // the dialog chooses its look
	Name        string // for its file
	// Runs are those that `kronoscope figure` draws it from. They are nil if no command can.
	Runs []RunFile
	// Measure, if set, gives the figure with the measurements that the command
	// would make, in place of the window's quick ones. Its options are ignored.
	Measure func(ctx context.Context, threads int) (plot.Figure, error)
}

// Ask offers to save a figure.
func (x *Exporter) Ask(f Figure) { x.ask(f) }

// AskFigure offers to save a figure of the run on show under a name.
func (x *Exporter) AskFigure(name string, kind plot.Kind, in plot.Input, o plot.Options) {
	x.ask(x.figureOf(name, kind, in, o))
}

func (x *Exporter) figureOf(name string, kind plot.Kind, in plot.Input, o plot.Options) Figure {
	if o.OverTime && kind.Name == plot.Confusion.Name {
		kind = plot.Accuracy
	}
	f := Figure{Name: name, Figure: plot.Figure{Kind: kind, Input: in, Options: o.ForExport(in)}}
	_, unlisted := plot.Lookup(kind.Name)
	windowAlone := o.Bank.Detail != nil || kind.Name == plot.Samples.Name || in.Run.Data.Kind.Upscales()
	if unlisted != nil || windowAlone {
		return f
	}
	f.Runs = []RunFile{{Run: in.Run}}
	switch s := x.host.Session(); {
	case kind.Name == plot.Likelihood.Name: // the run's file may lack what the window has measured
		f.Runs[0].Run = s.WithLikelihoods(in.Run)
	case in.Run == s.Whole():
		f.Runs[0].Path = s.File()
	}
	if kind.Measure != nil && in.Parts != nil && !kind.MeasuresAlone {
		f.Measure = func(ctx context.Context, threads int) (plot.Figure, error) {
			measured := plot.Figure{Kind: kind, Input: in}
			err := kind.Measure(ctx, &measured.Input, threads)
			return measured, err
		}
	}
	return f
}

// AskPicture offers to save a picture that is no figure of a run. Its table may be nil.
func (x *Exporter) AskPicture(name string, t picture.Titled, table [][]string, aspect float64) {
	kind := plot.Kind{Name: name, Aspect: aspect, Draw: func(plot.Input, plot.Options) picture.Titled { return t }}
	if table != nil {
		kind.Table = func(plot.Input, plot.Options) [][]string { return table }
	}
	x.ask(Figure{Name: name, Figure: plot.Figure{Kind: kind}})
}

// AskAnimation offers to save the run as it forms.
func (x *Exporter) AskAnimation() {
	subject := x.host.Session().Subject()
	if e := x.ask(x.figureOf(words.FileName(subject.Run), plot.Overview, subject, plot.Options{})); e != nil {
		e.format.SetSelected("GIF")
	}
}

// AskAll saves every figure of the run on show, in the look last chosen.
func (x *Exporter) AskAll() {
	s := x.host.Session()
	all := plot.Exporter{
		Run: s.WithLikelihoods(s.Run()), Data: s.Data(), Options: plot.Options{Look: x.prefs.Look, ForExcel: true},
		Guard: *x.host.Kit().Files.Guard(), Threads: x.host.Jobs().Threads(),
	}
	all.Options.Look.Height = 0 // no one height suits every kind
	x.host.Kit().Files.AskSave("Export all to a new folder", words.FileName(all.Run)+"-figures", []string{""}, func(path string) {
		x.saveSlowly("Exporting", path, func(ctx context.Context, progress data.Progress) (string, error) {
			all.Progress = progress
			return "", all.ExportAll(ctx, path)
		})
	})
}

// saveSlowly is [host.Save] for a long job, which shows its progress and can be cancelled.
func (x *Exporter) saveSlowly(label, path string, save func(context.Context, data.Progress) (warning string, err error)) {
	x.host.Jobs().StartSave(label, func(ctx context.Context, progress data.Progress) (func(), error) {
		warning, err := save(ctx, progress)
		return func() {
			x.host.Say("Saved " + path)
			if warning != "" {
				x.host.Report(errors.New(warning))
			}
		}, err
	})
}

// Package export offers to save figures, animations, and all of a run's figures at once.
package export

import (
	"context"

	"kronoscope/data"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/words"
)

// An Exporter remembers the look that the user last chose. A window has one.
type Exporter struct {
	host  host.Host
	style picture.Style
}

// New makes an exporter.
func New(h host.Host) *Exporter {
	return &Exporter{host: h, style: picture.Style{Ground: picture.White}}
}

// AskFigure offers to save a figure of a run under a name.
func (x *Exporter) AskFigure(name string, kind runplot.Kind, in runplot.Input, o runplot.Options, perFilter bool) {
	o.ForExcel = true
	x.ask(name, kind, in, o, perFilter)
}

// AskPicture offers to save a picture that is no figure of a run. Its table may be nil.
func (x *Exporter) AskPicture(name string, t picture.Titled, table [][]string, aspect float64) {
	kind := runplot.Kind{Name: name, Aspect: aspect, Draw: func(runplot.Input, runplot.Options) picture.Titled { return t }}
	if table != nil {
		kind.Table = func(runplot.Input, runplot.Options) [][]string { return table }
	}
	x.ask(name, kind, runplot.Input{}, runplot.Options{ForExcel: true}, false)
}

// AskAnimation offers to save the run as it forms.
func (x *Exporter) AskAnimation() {
	subject := x.host.Session().Subject()
	if e := x.ask(words.FileName(subject.Run), runplot.Overview, subject, runplot.Options{}, false); e != nil {
		e.format.SetSelected("GIF")
	}
}

// AskAll saves every figure of the run on show, in the look last chosen.
func (x *Exporter) AskAll() {
	all := runplot.Exporter{Run: x.host.Session().WithLikelihoods(x.host.Session().Run()), Data: x.host.Session().Data(), Style: x.style, Page: runplot.Kind.Page, Threads: x.host.Jobs().Threads()}
	x.host.Kit().Files.AskSave("Export all to a new folder", words.FileName(all.Run)+"-figures", []string{""}, func(path string) {
		x.saveSlowly("Exporting", path, func(ctx context.Context, progress data.Progress) error {
			all.Progress, all.Options.ForExcel = progress, true
			return all.ExportAll(ctx, path)
		})
	})
}

// saveSlowly is [host.Save] for a long job, which shows its progress and can be cancelled.
func (x *Exporter) saveSlowly(label, path string, save func(context.Context, data.Progress) error) {
	x.host.Jobs().StartSave(label, func(ctx context.Context, progress data.Progress) (func(), error) {
		return func() { x.host.Say("Saved " + path) }, save(ctx, progress)
	})
}

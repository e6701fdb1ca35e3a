package export_test

import (
	"bytes"
	"os"
	"testing"

	"kronoscope/app"
	"kronoscope/data"
	"kronoscope/ui/internal/dialog/export"
	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/runtest"
)

func TestTheCopiedCommandDrawsTheSameFigure(t *testing.T) {
	images := t.TempDir()
	runtest.Frames(t, images, 3, 20, 1)
	d, err := data.Open(t.Context(), data.Source{Data: images}, nil)
	if err != nil {
		t.Fatal(err)
	}
	h := hosttest.New(t, runtest.Trained(t, d, "hidden=5x4", "terms=2"), d, t.TempDir())
	h.Until("scored", func() bool { return h.Session().Subject().Score != nil })
	t.Chdir(t.TempDir())
	column := runplot.Look{Print: true, Width: 3.4, FontSize: 9, Palette: "grey", Gap: -1, Title: `It's "mine"`, Caption: true}
	check := func(look runplot.Look, f export.Figure) {
		want, args := export.SavedAndCopied(t, h, look, f)
		status := app.Main("", args)
		got, err := os.ReadFile(args[len(args)-1])
		if status != 0 || err != nil || !bytes.Equal(got, want) {
			t.Errorf("%q ends with %d, %v, and draws %d bytes for %d", args, status, err, len(got), len(want))
		}
	}
	for _, c := range []struct {
		look    runplot.Look
		kind    runplot.Kind
		options runplot.Options
	}{
		{column, runplot.Filters, runplot.Options{Bank: runplot.BankOptions{Picked: "3,2+1,1+5,4", Term: 2}}},
		{column, runplot.Filters, runplot.Options{RawAxes: true, Bank: runplot.BankOptions{Order: runplot.ByStrength, Zoom: runplot.Block{Row: 1, Col: 1, Rows: 2, Cols: 3}}}},
		{runplot.Look{Dark: true}, runplot.Filters, runplot.Options{Bank: runplot.BankOptions{Top: 6, Order: runplot.ByLikeness, Term: runplot.EachTerm, Contrast: runplot.SharedContrast}}},
		{column, runplot.Reconstructions, runplot.Options{Page: 1, Images: 4}},
		{column, runplot.Curves, runplot.Options{LogY: true}},
		{runplot.Look{Height: 4, Transparent: true}, runplot.Confusion, runplot.Options{Shares: true}},
		{column, runplot.Confusion, runplot.Options{Pair: &runplot.ClassPair{True: 1, Predicted: 1}}},
		{column, runplot.Hidden, runplot.Options{Image: -2}},
	} {
		check(c.look, export.OnShow(h, c.kind, c.options))
	}

	var rows []compare.Row
	var inputs []runplot.Input
	var files []export.RunFile
	for _, choice := range []string{"seed=1", "seed=2", "model=rbm"} {
		r := runtest.Trained(t, d, choice)
		rows, files = append(rows, compare.Row{Entry: &library.Entry{Run: r}}), append(files, export.RunFile{Run: r, Name: "This run"})
		inputs = append(inputs, runplot.Input{Run: r, Parts: new(r.Settings.Split(d))})
	}
	overlay := compare.Overlay{Clock: 1, Smoothing: 0.4, OverSeeds: true, Training: true, LogY: true}
	for _, kind := range []runplot.Kind{runplot.Curves, runplot.Filters, runplot.Reconstructions} {
		check(column, export.Figure{Name: "runs", Kind: compare.Together(kind, rows, inputs, overlay), Runs: files, Flags: overlay.Flags()})
	}
}

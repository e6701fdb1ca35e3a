package dialog_test

import (
	"bytes"
	"os"
	"testing"

	"kronoscope/app"
	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/ui/internal/dialog"
	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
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
	column := plot.Look{Print: true, Width: 3.4, FontSize: 9, Palette: "grey", Gap: -1, Title: `It's "mine"`, Caption: true}
	fourImages := plot.Options{Page: 1}
	if images, _ := plot.LookupOption("images"); images.Set(&fourImages, "4") != nil {
		t.Fatal("four images are refused")
	}
	zoomed := plot.BankOptions{Order: plot.ByStrength, Zoom: plot.Block{Row: 1, Col: 1, Rows: 2, Cols: 3}}
	alike := plot.BankOptions{Top: 6, Order: plot.ByLikeness, Term: plot.EachTerm, Contrast: plot.SharedContrast}
	check := func(look plot.Look, f dialog.Figure) {
		want, args := dialog.SavedAndCopied(t, h, look, f)
		status := app.Main("", args)
		got, err := os.ReadFile(args[len(args)-1])
		if status != 0 || err != nil || !bytes.Equal(got, want) {
			t.Errorf("%q ends with %d, %v, and draws %d bytes for %d", args, status, err, len(got), len(want))
		}
	}
	for _, c := range []struct {
		look    plot.Look
		kind    plot.Kind
		options plot.Options
	}{
		{column, plot.Filters, plot.Options{Bank: plot.BankOptions{Picked: "3,2+1,1+5,4", Term: 2}}},
		{column, plot.Filters, plot.Options{RawAxes: true, Bank: zoomed}},
		{plot.Look{Dark: true}, plot.Filters, plot.Options{Bank: alike}},
		{column, plot.Reconstructions, fourImages},
		{column, plot.Curves, plot.Options{LogY: true}},
		{plot.Look{Height: 4, Transparent: true}, plot.Confusion, plot.Options{Shares: true}},
		{column, plot.Confusion, plot.Options{Pair: &plot.ClassPair{True: 1, Predicted: 1}}},
		{column, plot.Hidden, plot.Options{Image: -2}},
	} {
		check(c.look, dialog.OnShow(h, c.kind, c.options))
	}

	var rows []compare.Row
	var inputs []plot.Input
	var files []dialog.RunFile
	for _, choice := range []string{"seed=1", "seed=2", "model=rbm"} {
		r := runtest.Trained(t, d, choice)
		rows, files = append(rows, compare.Row{Entry: &library.Entry{Run: r}}), append(files, dialog.RunFile{Run: r, Name: "This run"})
		inputs = append(inputs, plot.Input{Run: r, Parts: new(r.Settings.Split(d))})
	}
	overlay := plot.Options{Against: "step", Smooth: 0.4, Train: true, LogY: true}
	for _, kind := range []plot.Kind{plot.Curves, plot.Filters, plot.Reconstructions} {
		together := plot.Figure{Kind: compare.Together(kind, rows, inputs), Options: overlay}
		check(column, dialog.Figure{Name: "runs", Figure: together, Runs: files})
	}
}

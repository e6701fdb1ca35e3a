// Package runtest makes small data sets and runs for tests.
package runtest

import (
	"math/rand/v2"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
)

// Classes are the names in Bars. They are awkward for SVG and for spreadsheets.
var Classes = []string{"=top", "<middle>", "foot"}

// Bars gives 120 noisy images of 8×6, each with a bright row that depends on its class.
func Bars(t testing.TB, labelled bool) *data.Dataset {
	t.Helper()
	const count, rows, cols = 120, 8, 6
	rng := rand.New(rand.NewPCG(1, 1))
	pixels, labels, classes := make([]float32, count*rows*cols), make([]int, count), Classes
	for i := range pixels {
		image, row := i/(rows*cols), i/cols%rows
		labels[image] = image % len(classes)
		pixels[i] = 0.3 * rng.Float32()
		if row == 3*labels[image] {
			pixels[i] += 0.7
		}
	}
	if !labelled {
		labels, classes = nil, nil
	}
	set, err := data.NewSet(data.Size{Rows: rows, Cols: cols}, pixels, labels, classes)
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("bars", set, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func trainer(t testing.TB, d *data.Dataset, choices []string) *train.Trainer {
	t.Helper()
	all := []train.Choice{train.Epochs.To("5"), train.Batch.To("10")}
	for _, choice := range choices {
		name, value, _ := strings.Cut(choice, "=")
		all = append(all, train.Choice{Name: name, Value: value})
	}
	settings, err := train.Resolve(d, all...)
	if err != nil {
		t.Fatal(err)
	}
	trainer, err := train.New(d, settings, train.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(trainer.Close)
	return trainer
}

// Untrained gives a short run at its start. Choices are written "lr=0.1".
func Untrained(t testing.TB, d *data.Dataset, choices ...string) *train.Run {
	t.Helper()
	return trainer(t, d, choices).Snapshot()
}

// Trained gives the same run at its end.
func Trained(t testing.TB, d *data.Dataset, choices ...string) *train.Run {
	t.Helper()
	return trainer(t, d, choices).Train(t.Context(), nil)
}

// Sweep runs a short sweep along an axis, written "lr=0.1,0.2", and returns its folder.
func Sweep(t testing.TB, d *data.Dataset, along string) string {
	t.Helper()
	axis, err := explore.ParseAxis(along)
	if err != nil {
		t.Fatal(err)
	}
	sweep, err := explore.NewSweep(d, explore.Recipe{Choices: []train.Choice{train.Epochs.To("2")}}, []explore.Axis{axis}, 1)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if _, err := sweep.Run(t.Context(), d, dir, explore.SweepOptions{}); err != nil {
		t.Fatal(err)
	}
	return dir
}

// ColourBars is labelled [Bars], tinted: its Cb follows the bars, and its Cr is faint noise.
func ColourBars(t testing.TB) *data.Dataset {
	t.Helper()
	grey, rng := Bars(t, true).All, rand.New(rand.NewPCG(2, 2))
	area := grey.Rows * grey.Cols
	pixels, labels := make([]float32, 3*area*grey.Len()), make([]int, grey.Len())
	for i := range labels {
		image := pixels[3*area*i:]
		grey.Image(i, image)
		labels[i] = grey.Label(i)
		for j, y := range image[:area] {
			image[area+j], image[2*area+j] = 0.4+0.2*y, 0.45+0.1*rng.Float32()
		}
	}
	set, err := data.NewColourSet(grey.ImageSize(), pixels, labels, Classes)
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("colour bars", set, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

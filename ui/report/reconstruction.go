package report

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/model/study"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

func (w *writer) reconstruction() {
	w.paragraph("The error is the mean of ‖X − X′‖/‖X‖ over MNIST's test images. The paper plots it, and prints no number.")
	var rows []Row
	var runs []*train.Run // MVGRBM's first
	for _, entry := range study.Reconstruction.Entries {
		r := w.row("Figure 2", reconError, entry)
		if run := w.study.Kept(entry.Setup); run != nil {
			runs = append(runs, run)
		} else if r.measured() {
			r.Status = Unfinished // its figures have lost their run file
		}
		rows = append(rows, r)
	}
	w.Rows = append(w.Rows, rows...)
	w.rowTable(rows, "model", "hidden", "epochs", "error", "parameters", "seconds")
	if len(runs) < len(rows) {
		w.judge(Verdict{"Figure 2", "MNIST", fasterClaim, NotTested, string(Unfinished)})
		return
	}

	parts := runs[0].Settings.Split(w.study.Loaded(study.MNIST).Data)
	t := plot.Reconstructions.Draw(plot.Input{Run: runs[0], Parts: &parts}, plot.Options{})
	t.Title = "Figure 1: reconstructions by MVGRBM"
	w.figure("figure-1", inches(7, 4.8), t)

	chart := picture.Chart{XLabel: "epoch", YLabel: "‖X − X′‖ / ‖X‖"}
	for i, r := range runs {
		curve := plot.Along(r.Curve, func(p train.Point) float64 { return p.Test })
		curve.Name, curve.Colour = r.Settings.Model.Title(), i
		chart.Series = append(chart.Series, curve)
	}
	limit, err := train.Limit(w.ctx, runs[0].Shape(), parts.Train, parts.HeldOut(), 0)
	w.fail(err)
	if err != nil {
		return
	}
	chart.Limits = []picture.Limit{{Name: fmt.Sprintf("two-sided PCA to 15×15, %.3f", *limit), Y: *limit}}
	w.figure("figure-2", inches(7, 4), picture.Titled{
		Title: "Figure 2: reconstruction error on MNIST", Picture: chart,
		Caption: fmt.Sprintf("On %d of the test images. Each model has 15×15 hidden units.",
			train.Probe(parts.Test, runs[0].Settings.Model).Len()),
	})
	w.judge(judgeCurves(chart.Series[0], chart.Series[1:])...)
}

const fasterClaim = "MVGRBM converges faster than MVRBM and IGBRBM"

// judgeCurves compares error curves over the epochs that they all have.
func judgeCurves(ours picture.Series, rivals []picture.Series) []Verdict {
	curves := append([]picture.Series{ours}, rivals...)
	end := ours.X[len(ours.X)-1]
	for _, c := range rivals {
		end = min(end, c.X[len(c.X)-1])
	}
	faster, smaller := true, true
	var epochs, errors []string
	for i, c := range curves {
		epochs = append(epochs, fmt.Sprintf("%s at %s", c.Name, words.Epoch(settles(c, end))))
		errors = append(errors, fmt.Sprintf("%s %.3f, %.3f and %.3f", c.Name, at(c, end/10), at(c, end/2), at(c, end)))
		if i > 0 {
			faster = faster && settles(ours, end) < settles(c, end)
			smaller = smaller && !slices.ContainsFunc([]float64{end / 10, end / 2, end}, func(x float64) bool {
				return at(ours, x) >= at(c, x)
			})
		}
	}
	return []Verdict{
		{
			"Figure 2", "MNIST", fasterClaim, holdsIf(faster),
			"The epoch from which each stays within 10% of its own last error: " + strings.Join(epochs, ", "),
		},
		{
			"Figure 2", "MNIST", "MVGRBM's error is the smallest at equal epochs", holdsIf(smaller),
			fmt.Sprintf("At epochs %s, %s and %s: %s", words.Epoch(end/10), words.Epoch(end/2), words.Epoch(end), strings.Join(errors, "; ")),
		},
	}
}

// latest is the index of a curve's last point up to x.
func latest(c picture.Series, x float64) int {
	i, exact := slices.BinarySearch(c.X, x)
	if exact {
		return i
	}
	return max(i-1, 0)
}

func at(c picture.Series, x float64) float64 { return c.Y[latest(c, x)] }

// settles is the x from which a curve stays within a tenth above its value at the end.
func settles(c picture.Series, end float64) float64 {
	i := latest(c, end)
	for level := 1.1 * c.Y[i]; i > 0 && c.Y[i-1] <= level; {
		i--
	}
	return c.X[i]
}

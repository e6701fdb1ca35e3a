package compare

import (
	"fmt"

	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Trials pictures what a search has tried so far.
func Trials(t explore.Tuning) picture.Picture {
	rates := picture.Titled{Title: "1. Which rates learn", Picture: picture.Message("Timing this machine…")}
	if len(t.Rates) > 0 {
		var list bars
		for _, trial := range t.Rates {
			b := bar{label: trial.Choices[0].Value, bad: trial.Diverged, text: "diverged"}
			switch {
			case t.RankBy == explore.ByLikelihood && !trial.Diverged:
				b.length, b.text = shareOfBest(trial, t.Rates), likelihoodText(trial.Score)
			case trial.ReconError != nil:
				b.length, b.text = min(*trial.ReconError, 1), fourPlaces(*trial.ReconError)
			case trial.Accuracy != nil:
				b.length, b.text = 1-*trial.Accuracy, words.Percent(1-*trial.Accuracy)
			}
			list = append(list, b)
		}
		rates.Picture, rates.Caption = list, "Validation error after a short run"
		if t.RankBy == explore.ByLikelihood {
			rates.Caption = "Validation log-likelihood after a short run"
		}
	}
	halving := picture.Titled{Title: "2. The better half goes on", Picture: picture.Message("")}
	if len(t.Trials) > 0 {
		var list bars
		for _, trial := range t.Trials {
			list = append(list, trialBar(trial, t))
		}
		halving.Picture = list
		metrics := "accuracy and error"
		if first := t.Trials[0]; t.RankBy == explore.ByLikelihood {
			metrics = "log-likelihood (? where it cannot be trusted)"
		} else if first.Accuracy == nil {
			metrics = "error"
		} else if first.ReconError == nil {
			metrics = "accuracy"
		}
		halving.Caption = fmt.Sprintf("How long each was trained (up to %s steps), then its %s on %s validation images",
			words.Count(int(t.Trials[0].Steps)), metrics, words.Count(t.Images))
	}
	return unequal{rates, halving}
}

func trialBar(trial explore.Trial, t explore.Tuning) bar {
	b := bar{label: Words(trial.Choices), length: float64(trial.Steps), bad: trial.Diverged, text: "diverged", strong: t.Reason != ""}
	switch {
	case t.RankBy == explore.ByLikelihood && !trial.Diverged:
		b.text = likelihoodText(trial.Score)
	case trial.Accuracy != nil && trial.ReconError != nil:
		b.text = words.Percent(*trial.Accuracy) + " · " + fourPlaces(*trial.ReconError)
	case trial.Accuracy != nil:
		b.text = words.Percent(*trial.Accuracy)
	case trial.ReconError != nil:
		b.text = fourPlaces(*trial.ReconError)
	}
	for _, c := range trial.Choices {
		setting, _ := train.Lookup(c.Name)
		b.strong = b.strong && setting.Get(t.Winner) == c.Value
	}
	if trial.Default {
		b.label += " (defaults)"
	}
	if b.strong {
		b.label = "★ " + b.label
	}
	return b
}

func likelihoodText(s explore.Score) string {
	switch {
	case s.Likelihood == nil:
		return "none"
	case s.Doubt != "":
		return formatMetric(explore.ByLikelihood, *s.Likelihood) + " ?"
	}
	return formatMetric(explore.ByLikelihood, *s.Likelihood)
}

// shareOfBest places a trial's likelihood between the worst, near 0, and the best, at 1.
func shareOfBest(trial explore.Trial, all []explore.Trial) float64 {
	if trial.Likelihood == nil {
		return 0
	}
	low, high := *trial.Likelihood, *trial.Likelihood
	for _, other := range all {
		if v := other.Likelihood; v != nil {
			low, high = min(low, *v), max(high, *v)
		}
	}
	return 0.05 + 0.95*(*trial.Likelihood-low)/max(high-low, 1e-9)
}

// unequal gives its second picture twice the width of its first.
type unequal [2]picture.Picture

// Draw implements [picture.Picture].
func (u unequal) Draw(c *picture.Canvas, box picture.Rect) {
	u[0].Draw(c, box.Inset(0, 0, box.W*0.72, 0))
	u[1].Draw(c, box.Inset(box.W*0.28+c.Em(2), 0, 0, 0))
}

type bar struct {
	label, text string
	length      float64
	bad, strong bool
}

// bars is a list of labelled bars, cut short where the box ends.
type bars []bar

// Draw implements [picture.Picture].
func (list bars) Draw(c *picture.Canvas, box picture.Rect) {
	f, pitch, gap := c.Plain(), c.Em(1.6), c.Em(0.7)
	if fit := max(int(box.H/pitch), 1); len(list) > fit {
		c.Text(picture.Point{X: box.X, Y: box.Y + (float64(fit)-0.5)*pitch},
			picture.Left, c.Small(), fmt.Sprintf("and %d more", len(list)-fit+1))
		list = list[:fit-1]
	}
	var labels, texts, longest float64
	for _, b := range list {
		f.Bold = b.strong
		labels, texts, longest = max(labels, f.Width(b.label)), max(texts, f.Width(b.text)), max(longest, b.length, 1e-9)
	}
	barWidth := max(box.W-labels-texts-2*gap, 0)
	for i, b := range list {
		y, colour := box.Y+(float64(i)+0.5)*pitch, picture.Fade(c.Ink.Accent, 0.45)
		f.Bold, f.Colour = b.strong, c.Ink.Text
		if b.strong {
			colour = c.Ink.Accent
		}
		c.Text(picture.Point{X: box.X, Y: y}, picture.Left, f, b.label)
		c.Fill(picture.Rect{X: box.X + labels + gap, Y: y - pitch/4, W: barWidth * b.length / longest, H: pitch / 2}, colour)
		if b.bad {
			f.Colour = c.Ink.Bad
		}
		c.Text(picture.Point{X: box.Right(), Y: y}, picture.Right, f, b.text)
	}
}

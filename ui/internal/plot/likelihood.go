package plot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Likelihood shows how probable the model found held-out images as the run went on.
var Likelihood = Kind{
	Name: "likelihood", Draw: drawLikelihood, Measure: measureLikelihoods, Table: likelihoodTable,
	Only: model.Shape.Generates, Aspect: 0.6,
}

func (s Input) likelihoods() *train.LikelihoodCurve {
	if s.Likelihoods != nil {
		return s.Likelihoods
	}
	return train.NewLikelihoodCurve(s.Run)
}

func drawLikelihood(s Input, _ Options) picture.Titled {
	t, curve := picture.Titled{Title: "Likelihood"}, s.likelihoods()
	points := curve.Points()
	measured := slices.IndexFunc(points, func(p train.LikelihoodPoint) bool { return p.Method != "" })
	switch {
	case !s.Run.Shape().Generates():
		return unsuited(t.Title, s, "no likelihood of images while its generative weight is 0")
	case !s.Run.Shape().HasLikelihood():
		t.Picture = picture.Message(words.Sentence(model.ErrMismatched.Error()))
		return t
	case len(points) == 0 && s.Parts == nil:
		return withoutData(t.Title, s.Run)
	case len(points) == 0:
		t.Picture = picture.Message("Measuring the likelihood of held-out images…")
		return t
	case measured < 0:
		t.Picture = picture.Message(words.Sentence(points[len(points)-1].Warning))
		return t
	}
	baseline, whole := points[measured].Baseline, cmp.Or(s.Whole, s.Run)
	now := len(points)
	if later := slices.IndexFunc(points, func(p train.LikelihoodPoint) bool { return p.Step > s.Run.Step }); later >= 0 {
		now = later
	}
	line := estimates(points[:now])
	line.Name, line.Colour = HeldOutName(s.Run), 1
	chart := picture.Chart{
		Series: []picture.Series{line}, Limits: []picture.Limit{{Name: "independent pixels, " + words.Nats(baseline), Y: baseline}},
		XLabel: "epoch", YLabel: "log p(X), nats", XMax: whole.Epoch(), Marks: Marks(whole),
		Spans: withoutDensity(points), Floor: floorOf(points[:now], baseline),
	}
	if s.Run.Shape().Layers() > 1 {
		t.Title, chart.YLabel = "Likelihood: the variational bound", "bound on log p(X), nats"
	}
	if s.Whole != nil {
		future := estimates(points[max(now-1, 0):])
		future.Ghost, future.Spread, future.Colour = true, nil, line.Colour
		chart.Series, chart.Cursor = append(chart.Series, future), new(s.Run.Epoch())
	}
	if s.Lineage != nil && len(s.Lineage.Likelihoods.Points()) > 0 {
		parent := estimates(s.Lineage.Likelihoods.Points())
		parent.Name, parent.Colour, parent.Ghost, parent.Spread, parent.Doubtful = "parent", grey, true, nil, nil
		chart.Series = append(chart.Series, parent)
	}
	t.Picture, t.Caption = chart, likelihoodCaption(s, points[:now])
	return t
}

// estimates makes a line of the points, with a band of one standard error.
func estimates(points []train.LikelihoodPoint) picture.Series {
	var s picture.Series
	for _, p := range points {
		s.X, s.Y = append(s.X, p.Epoch), append(s.Y, *cmp.Or(p.Nats, new(math.NaN())))
		s.Spread, s.Doubtful = append(s.Spread, p.Error), append(s.Doubtful, p.Warning != "")
	}
	if !slices.ContainsFunc(s.Spread, func(e float64) bool { return e > 0 }) {
		s.Spread = nil
	}
	return s
}

// withoutDensity finds the stretches of points that have no likelihood. Each reaches half way to its neighbours.
func withoutDensity(points []train.LikelihoodPoint) []picture.Span {
	var spans []picture.Span
	for i, p := range points {
		if p.Nats != nil {
			continue
		}
		if i == 0 || points[i-1].Nats != nil {
			spans = append(spans, picture.Span{Label: "no density", From: (points[max(i-1, 0)].Epoch + p.Epoch) / 2})
		}
		last := &spans[len(spans)-1]
		last.To = (p.Epoch + points[min(i+1, len(points)-1)].Epoch) / 2
		if !strings.Contains(p.Warning, model.ErrNoDensity.Error()) {
			last.Label = "no figure"
		}
	}
	return spans
}

// floorOf is where the y axis stops, if the first steps are so much lower that they would flatten the rest.
func floorOf(points []train.LikelihoodPoint, baseline float64) *float64 {
	latest, best := baseline, baseline
	for _, p := range points {
		if p.Nats != nil {
			latest, best = *p.Nats-p.Error, max(best, *p.Nats)
		}
	}
	low := min(latest, baseline)
	return new(low - max(best-low, 0.2*math.Abs(low))/2)
}

func likelihoodCaption(s Input, points []train.LikelihoodPoint) string {
	if len(points) == 0 {
		return ""
	}
	p, images := points[len(points)-1], HeldOutName(s.Run)+" images"
	if s.Parts != nil {
		held := s.Parts.HeldOut().Len()
		images = someOf(min(held, train.MostHeldOut), held) + " " + images
	}
	switch {
	case p.Nats == nil:
		return words.Sentence(p.Warning)
	case p.Chains == 0 && p.IsVariational():
		return fmt.Sprintf("At least %s nats on %s", words.Nats(*p.Nats), images)
	case p.Chains == 0:
		return fmt.Sprintf("%s nats on %s, exactly", words.Nats(*p.Nats), images)
	}
	text := fmt.Sprintf("%s nats on %s, by AIS with %d chains of %s steps.",
		words.NatsWithError(p.Likelihood), images, p.Chains, words.Count(p.Temperatures))
	if p.IsVariational() {
		text = "At least " + text
	}
	if p.Reverse != nil {
		text += " In reverse, " + words.Nats(*p.Reverse) + "."
	}
	if slices.ContainsFunc(points, func(p train.LikelihoodPoint) bool { return p.Warning != "" }) {
		text += " Hollow points cannot be trusted, and may be too high."
	}
	return text
}

func likelihoodTable(s Input, _ Options) [][]string {
	rows := [][]string{{
		"step", "epoch", "log_likelihood", "log_likelihood_error", "log_likelihood_baseline", "method", "chains", "temperatures", "warning",
	}}
	exact := func(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }
	for _, p := range s.likelihoods().Points() {
		nats := ""
		if p.Nats != nil {
			nats = exact(*p.Nats)
		}
		rows = append(rows, []string{
			strconv.FormatInt(p.Step, 10), exact(p.Epoch), nats, exact(p.Error), exact(p.Baseline),
			data.SpreadsheetText(p.Method), strconv.Itoa(p.Chains), strconv.Itoa(p.Temperatures), data.SpreadsheetText(p.Warning),
		})
	}
	return rows
}

// measureLikelihoods completes the curve that a run holds. If that is too sparse, the run
// is trained again for its snapshots.
func measureLikelihoods(ctx context.Context, s *Input, threads int) error {
	r := s.Run
	if !r.Shape().Generates() {
		return nil
	}
	curve := cmp.Or(s.Likelihoods, train.NewLikelihoodCurve(r))
	add := func(snapshot *train.Run, effort model.LikelihoodOptions) error {
		p, err := snapshot.MeasureLikelihood(ctx, s.Parts, effort, threads)
		curve = curve.With(p)
		return err
	}
	if _, known := curve.Of(r); !known {
		if err := add(r, train.Efforts[1]); err != nil {
			return err
		}
	}
	if curve.Sparse() && s.Data != nil {
		history, err := r.Retrain(ctx, s.Data, train.RetrainOptions{Threads: threads, Snapshots: animationFrames})
		if err != nil {
			return err
		}
		s.Mismatch = history.Mismatch
		for next := curve.Wanted(history.Snapshots); next != nil; next = curve.Wanted(history.Snapshots) {
			if err := add(next, train.Efforts[0]); err != nil {
				return err
			}
		}
	}
	s.Likelihoods = curve
	return nil
}

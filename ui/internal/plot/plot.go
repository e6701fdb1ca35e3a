// Package plot turns a run into pictures. The window's panels and the
// exported figures both come from here, and it knows nothing of Fyne.
package plot

import (
	"context"
	"fmt"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// An Input is a snapshot of a run, with what has been measured of it. All
// that it points to is immutable, so equal inputs give equal pictures.
type Input struct {
	Run   *train.Run
	Parts *train.Parts  // nil if the run's data is not at hand
	Data  *data.Dataset // if set, a measure may train the run again

	// These are slow to find, and nil until they are known.
	Limit       *float64 // the [train.Limit] on held-out images
	TrainLimit  *float64 // the same on training images; only where there are no validation images
	Score       *train.Score
	Baseline    *float64 // of the Score's images
	Untrained   *float64 // the accuracy there of the model before its first step
	UnitStats   *metric.UnitStats
	Plane       *metric.Plane
	Use         *metric.UnitUse
	Detail      *FilterDetail
	Likelihoods *train.LikelihoodCurve // if nil, those that the run holds serve
	Draws       *Draws
	// Measured is for a kind whose Measure finds what no other code needs. Its Draw checks the type, which must be comparable.
	Measured any
	// Mismatch is set if a measure trained the run again, and that did not repeat it; see [train.History].
	Mismatch string

	Whole   *train.Run // the run as far as it got, if Run is an earlier moment of it
	Lineage *Lineage   // nil unless the run is a branch
}

// A Kind is one way to picture a run.
type Kind struct {
	Name string
	// Draw is quick: it measures nothing slow, and leaves out what the input lacks.
	Draw func(Input, Options) picture.Titled
	// Measure, if set, adds the slow measurements that Draw shows to an input that has data.
	Measure func(ctx context.Context, s *Input, threads int) error
	// MeasuresAlone says that Measure needs no data.
	MeasuresAlone bool
	// Film, if set, draws the frames of a GIF of the kind's own, and needs no data.
	Film func(ctx context.Context, s Input, progress data.Progress) ([]picture.Picture, error)
	// Table, if set, gives the picture's numbers under a header row, or nil if there are none.
	Table func(Input, Options) [][]string
	// Options are those that no other kind has.
	Options []Option
	// Only, if set, says which models have anything to show.
	Only func(model.Shape) bool
	// Idle, if set, says that a run gives it nothing of interest, so that the window leaves it out.
	Idle func(*train.Run) bool
	// NeedsData says that there is nothing to show without the run's data.
	NeedsData bool
	// Animated says that it can be a GIF of the run forming.
	Animated bool
	// Aspect is the height that suits a figure of width 1.
	Aspect float64
}

// Suits reports whether a model has anything for this kind to show.
func (k Kind) Suits(s model.Shape) bool { return k.Only == nil || k.Only(s) }

// Kinds lists the kinds of figure.
var Kinds = []Kind{
	Filters,
	Reconstructions,
	Overview,
	Curves,
	Confusion, Accuracy,
	Samples, Likelihood,
	Hidden, Units, Projection,
	Weights, Biases, Deviations, Labels, Histograms,
	UpdateRatio, Capped, LoopGain, EnergyGap, ErrorGap,
}

// having picks out the models that have a parameter.
func having(parameter string) func(model.Shape) bool {
	return func(s model.Shape) bool { return s.Has(parameter) }
}

// Names lists the names of the kinds.
func Names() []string {
	var names []string
	for _, k := range Kinds {
		names = append(names, k.Name)
	}
	return names
}

// Lookup finds a kind by name.
func Lookup(name string) (Kind, error) {
	for _, k := range Kinds {
		if k.Name == name {
			return k, nil
		}
	}
	return Kind{}, fmt.Errorf("kind must be one of %s, not %q", strings.Join(append(Names(), AllKinds), ", "), name)
}

// withoutData stands in for a picture that needs the images.
func withoutData(title string, r *train.Run) picture.Titled {
	return picture.Titled{
		Title: title, Picture: picture.Message("This needs the run's images (" + r.Data.Name + "), which are not at hand."),
	}
}

// someOf says how many of a set's images were used: "1,000 of 10,000".
func someOf(some, all int) string {
	if some == all {
		return "all " + words.Count(all)
	}
	return words.Count(some) + " of " + words.Count(all)
}

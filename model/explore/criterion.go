package explore

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// Criterion is the figure, on validation images, that runs are ranked by. The
// zero value is accuracy or, where there is none, error.
type Criterion string

// The criteria.
const (
	ByAccuracy   Criterion = "accuracy"
	ByError      Criterion = "error"      // of reconstruction
	ByLikelihood Criterion = "likelihood" // an estimate in doubt counts as its lower bound or, with none, comes last
)

// Criteria lists them all.
func Criteria() []Criterion { return []Criterion{ByAccuracy, ByError, ByLikelihood} }

// UnmarshalText refuses a word that names no criterion.
func (c *Criterion) UnmarshalText(text []byte) error {
	if len(text) > 0 && !slices.Contains(Criteria(), Criterion(text)) {
		return fmt.Errorf("rank-by must be accuracy, error or likelihood, not %q", text)
	}
	*c = Criterion(text)
	return nil
}

func shapeOf(s train.Settings) model.Shape { return (&train.Run{Settings: s}).Shape() }

// check says why models of these shapes cannot be ranked by the criterion, if so.
func (c Criterion) check(labelled bool, shapes ...model.Shape) error {
	const remedy = "give it a generative weight above 0, or rank by accuracy"
	switch {
	case c == ByAccuracy && !labelled:
		return errors.New("these images have no labels, so there is no accuracy: rank by error or likelihood")
	case c == ByError && !slices.ContainsFunc(shapes, model.Shape.Reconstructs):
		return errors.New("a model that only classifies has no reconstruction error: " + remedy)
	case c == ByLikelihood && !slices.ContainsFunc(shapes, model.Shape.Generates):
		return errors.New("a model that only classifies has no likelihood: " + remedy)
	case c == ByLikelihood:
		return checkOneScale(shapes)
	}
	return c.UnmarshalText([]byte(c))
}

// checkOneScale refuses to rank the probabilities of binary pixels against the densities of Gaussian ones.
func checkOneScale(shapes []model.Shape) error {
	shapes = slices.DeleteFunc(slices.Clone(shapes), func(s model.Shape) bool { return !s.Generates() })
	for _, s := range shapes {
		if first := shapes[0]; s.VisibleUnits().Name != first.VisibleUnits().Name {
			return fmt.Errorf("%s has %s pixels and %s has %s ones, so their likelihoods cannot be compared: "+
				"sweep them apart, or rank by accuracy or error",
				first.Kind.Title(), first.VisibleUnits().Name, s.Kind.Title(), s.VisibleUnits().Name)
		}
	}
	return nil
}

// An effort is how carefully a likelihood is estimated.
type effort = model.LikelihoodOptions

var briefEfforts = []effort{train.Efforts[0], {Chains: 32, Temperatures: 3000}}

// likelihoods measures a run on some sets with one effort after another, until the estimate can be trusted. The last
// should go in both directions, so that an estimate which is still in doubt has a safe bound.
func likelihoods(
	ctx context.Context, r *train.Run, fitted *data.Set, sets []*data.Set, threads int, efforts ...effort,
) ([]*model.Likelihood, error) {
	options := efforts[0]
	options.Seed, options.Threads = r.Settings.Seed, threads
	all, err := r.Model.Likelihoods(ctx, fitted, sets, options)
	if err != nil || all[0].Nats == nil || all[0].Warning == "" || len(efforts) == 1 {
		return all, err
	}
	return likelihoods(ctx, r, fitted, sets, threads, efforts[1:]...)
}

// Purpose is the criterion that suits runs with these settings, on a kind of data. It is the likelihood if all are trained to be models
// of their images, on one scale. Otherwise it is the zero criterion.
func Purpose(kind data.Kind, all ...train.Settings) Criterion {
	var shapes []model.Shape
	for _, s := range all {
		shape := shapeOf(s)
		modelling := s.Preset == train.PresetDefault || s.Preset == train.PresetGenerative
		hasDensity := !shape.Linear() || s.GainCap > 0 && s.GainCap < 1
		if !modelling || !hasDensity || shape.Predicts() || kind.Upscales() {
			return ""
		}
		shapes = append(shapes, shape)
	}
	if checkOneScale(shapes) != nil {
		return ""
	}
	return ByLikelihood
}

// starts returns the settings of the sweep's examples.
func (s *Sweep) starts(d *data.Dataset) (all []train.Settings, err error) {
	for _, cell := range s.examples() {
		settings, err := s.settings(d, cell)
		if err != nil {
			return nil, fmt.Errorf("with %s: %w", cell, err)
		}
		all = append(all, settings)
	}
	return all, nil
}

// RankedBy returns the sweep with another criterion, or says why that cannot rank
// it. Only a sweep that is ranked by likelihood measures any. With the zero
// criterion it keeps its folder's or, in a new folder, takes its [Purpose].
func (s *Sweep) RankedBy(d *data.Dataset, c Criterion) (*Sweep, error) {
	ranked := *s
	ranked.RankBy = c
	if c == "" {
		return &ranked, nil
	}
	starts, err := s.starts(d)
	if err != nil {
		return nil, err
	}
	var shapes []model.Shape
	for _, settings := range starts {
		shapes = append(shapes, shapeOf(settings))
	}
	return &ranked, c.check(d.All.Classes != nil, shapes...)
}

// RankedBy returns the same cells, to be ranked by another criterion.
func (f *Folder) RankedBy(c Criterion) *Folder {
	if c == f.Sweep.RankBy {
		return f
	}
	view, sweep := *f, *f.Sweep
	view.Sweep, sweep.RankBy = &sweep, c
	return &view
}

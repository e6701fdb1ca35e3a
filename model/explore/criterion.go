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
	ByLikelihood Criterion = "likelihood" // estimates that cannot be trusted come after all that can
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

// A likelihood that only has to rank runs is estimated forwards only, with this effort.
const (
	rankingChains       = 64
	rankingTemperatures = 3000
)

// likelihood measures a run quickly and, if that cannot be trusted, again in both directions with thirteen times the work.
func likelihood(ctx context.Context, r *train.Run, fitted, images *data.Set, threads int) (*model.Likelihood, error) {
	options := model.LikelihoodOptions{
		Chains: rankingChains, Temperatures: rankingTemperatures, ForwardOnly: true, Seed: r.Settings.Seed, Threads: threads,
	}
	l, err := r.Model.Likelihood(ctx, fitted, images, options)
	if err != nil || l.Nats == nil || l.Warning == "" {
		return l, err
	}
	options.Chains, options.Temperatures, options.ForwardOnly = 128, 10_000, false
	return r.Model.Likelihood(ctx, fitted, images, options)
}

// RankedBy returns the sweep with another criterion, or says why that cannot rank
// it. Only a sweep that is ranked by likelihood measures any.
func (s *Sweep) RankedBy(d *data.Dataset, c Criterion) (*Sweep, error) {
	ranked := *s
	ranked.RankBy = c
	if c == "" {
		return &ranked, nil
	}
	var shapes []model.Shape
	for _, cell := range s.Cells() {
		settings, err := s.settings(d, cell)
		if err != nil {
			return nil, fmt.Errorf("with %s: %w", cell, err)
		}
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

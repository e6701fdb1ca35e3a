package explore

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// candidate is a trial in progress.
type candidate struct {
	Trial
	settings train.Settings
	run      *train.Run // nil until it has started
	pace     pace
}

func (s *search) newCandidate(settings train.Settings) *candidate {
	c := &candidate{settings: settings, pace: s.pace, Trial: Trial{Default: settings == s.defaults}}
	for _, setting := range s.searched {
		c.Choices = append(c.Choices, setting.From(settings))
	}
	return c
}

// openSettings lists what is searched, the rate first.
func (s *search) openSettings(shape model.Shape) []train.Setting {
	by := s.options.RankBy
	byError := by == ByError || by == "" && s.validation.Classes == nil
	var open []train.Setting
	for _, setting := range train.Table() {
		searched := setting.Search.Features
		if by == ByLikelihood {
			searched = setting.Search.Likelihood
		}
		switch {
		case !searched, s.gives(setting.Name), !setting.Applies(s.defaults):
		case setting.Is(train.Hidden) && byError: // by error alone, the largest always wins
		case setting.Is(train.Shift) && !shape.Predicts():
		case setting.Is(train.Rate):
			open = slices.Insert(open, 0, setting)
		default:
			open = append(open, setting)
		}
	}
	return open
}

// candidates returns as many as the time allows: the defaults, the same with the
// best rates of the range test, and random variations on those.
func (s *search) candidates(rates []float64, allowance time.Duration) []*candidate {
	const fewest, most, firstSteps = 4, 32, 150
	rates = rates[:min(len(rates), 3)]
	chosen := []train.Settings{s.defaults}
	add := func(settings train.Settings) {
		if !slices.Contains(chosen, settings) {
			chosen = append(chosen, settings)
		}
	}
	for _, rate := range rates {
		settings := s.defaults
		settings.Rate = rate
		add(settings)
	}
	// A short run favours a higher rate than a long one, so the default stays in the draw.
	rates = append(rates, s.defaults.Rate)
	random := rand.New(rand.NewPCG(s.defaults.Seed, 0))
	sizes := s.sizes()
	for range 10 * most {
		add(s.vary(sizes[random.IntN(len(sizes))], rates, random))
	}

	var all []*candidate
	for _, settings := range chosen[:min(len(chosen), most)] {
		all = append(all, s.newCandidate(settings))
	}
	for len(all) > fewest && s.affordable(all, scale(allowance, 1/math.Log2(float64(len(all))))) < firstSteps {
		all = all[:max(len(all)/2, fewest)]
	}
	return all
}

// sizes returns the usual settings for each hidden size that is searched. Other defaults may follow the size.
func (s *search) sizes() []train.Settings {
	all := []train.Settings{s.defaults, s.defaults} // twice as likely as any other
	if !slices.ContainsFunc(s.searched, func(setting train.Setting) bool { return setting.Is(train.Hidden) }) {
		return all
	}
	for _, by := range []float64{0.4, 0.6, 1.4} {
		side := func(n int) int { return max(int(math.Round(float64(n)*by)), 1) }
		hidden := train.Hidden.To(data.Size{Rows: side(s.defaults.Hidden.Rows), Cols: side(s.defaults.Hidden.Cols)}.String())
		if settings, err := train.Resolve(s.data, append(slices.Clip(s.Choices), hidden)...); err == nil {
			all = append(all, settings)
		}
	}
	return all
}

func (s *search) vary(v train.Settings, rates []float64, random *rand.Rand) train.Settings {
	for _, setting := range s.searched {
		var values []float64
		switch {
		case setting.Is(train.Rate):
			values = rates
		case setting.Search.Values != nil:
			values = setting.Search.Values(setting.Number(v))
		default:
			continue
		}
		_ = setting.Set(&v, format(values[random.IntN(len(values))])) // a value out of range leaves the default
	}
	return v
}

func format(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

func twoDigits(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 2, 64), 64)
	return v
}

// affordable returns how many more steps each candidate can take within the allowance, with time left to measure it.
func (s *search) affordable(all []*candidate, allowance time.Duration) int64 {
	var fixed, step, slowest time.Duration
	for _, c := range all {
		fixed, step, slowest = fixed+c.pace.start+c.pace.measure, step+c.pace.step, max(slowest, c.pace.step)
	}
	workers := time.Duration(min(s.options.Threads, len(all)))
	return max(int64((allowance-fixed/workers)/max(step/workers, slowest, 1)), 1)
}

// each does something to the candidates side by side. A candidate that runs out of time is no error, so do watches the time itself.
func (s *search) each(all []*candidate, do func(*candidate)) {
	jobs := make([]Job, len(all))
	for i, c := range all {
		jobs[i].Do = func(context.Context, func(float64)) error {
			do(c)
			return nil
		}
	}
	_ = Runner{Threads: s.options.Threads}.Run(context.Background(), jobs) // no job fails
}

// advance trains a candidate up to a step, or to its end. It reports whether it got there in time.
func (s *search) advance(ctx context.Context, c *candidate, step int64) bool {
	if ctx.Err() != nil {
		return false
	}
	began := s.clock.now()
	training := Training{Data: s.data, Settings: c.settings, Plan: s.Plan, Options: train.Options{Threads: 1, NoCurve: true}}
	training.Settings.Holdout = s.holdout
	training.Settings.Balance = 0 // it takes long, and changes no ranking
	t, err := training.start(c.run)
	if err != nil { // a rate beyond its range
		c.Diverged = true
		return true
	}
	defer t.Close()
	c.pace.start, began = s.clock.since(began), s.clock.now()
	taken, more := int64(0), true
	for more && c.Steps+taken < step && (taken == 0 || ctx.Err() == nil) {
		more = t.Step()
		taken++
	}
	c.pace.step = s.clock.since(began) / time.Duration(max(taken, 1))
	c.run = t.Snapshot()
	c.Steps, c.Diverged = c.run.Step, c.run.Status == train.Diverged
	return ctx.Err() == nil
}

// score measures a candidate, and reports whether there was time to.
func (s *search) score(ctx context.Context, c *candidate, gallery, validation *data.Set) bool {
	c.Score = Score{}
	if c.Diverged {
		return true
	}
	began := s.clock.now()
	result, err := s.evaluate(ctx, c.run, gallery, validation)
	if ctx.Err() != nil {
		return false
	}
	c.pace.measure, c.Diverged = s.clock.since(began), err != nil
	c.Score = scoreOf(result)
	return true
}

// evaluate measures what the ranking needs. With no gallery, 1-NN is left out.
func (s *search) evaluate(ctx context.Context, r *train.Run, gallery, validation *data.Set) (*train.Result, error) {
	if s.options.RankBy != ByLikelihood {
		return r.Evaluate(ctx, gallery, validation, 1)
	}
	result, err := r.Evaluate(ctx, nil, validation, 1)
	if err != nil {
		return nil, err
	}
	options := model.LikelihoodOptions{
		Chains: rankingChains, Temperatures: s.temperatures, ForwardOnly: true, Seed: s.defaults.Seed, Threads: 1,
	}
	result.Likelihood, err = r.Model.Likelihood(ctx, s.gallery, validation, options)
	return result, err
}

// bestFirst returns the candidates that have a score, the best first.
func (s *search) bestFirst(all []*candidate) []*candidate {
	by := s.options.RankBy
	if by == ByAccuracy {
		by = "" // the range test goes without 1-NN
	}
	scored := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return by.Of(c.Score) == nil })
	slices.SortStableFunc(scored, func(a, b *candidate) int { return by.compare(a.Score, b.Score) })
	return scored
}

package explore

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// TuneOptions say how settings are searched for.
type TuneOptions struct {
	Budget  time.Duration // of wall time
	Threads int           // 0 means every core
	// RankBy says what is best. By likelihood, the search starts from the generative
	// preset, unless the recipe names another.
	RankBy Criterion
	// Progress, unless it is nil, is shown what has been found so far, by one
	// goroutine at a time.
	Progress func(Tuning)
	// Now, unless it is nil, stands in for [time.Now], so that a test can say how
	// the budget is spent. It is called often, and concurrently.
	Now func() time.Time
}

// Tuning is what a search tried, and what it found. It is immutable.
type Tuning struct {
	// Rates is the range test, from the lowest rate up: a short run with each.
	Rates []Trial `json:"rates"`
	// Trials are the candidates of successive halving, those that went furthest first.
	Trials []Trial `json:"trials"`
	// Images is how many validation images the trials were measured on.
	Images int `json:"validation_images"`
	// Winner is set once the search is over, with a sentence that says why it won.
	Winner train.Settings `json:"winner"`
	Reason string         `json:"reason"`
	// Cautions say why the winner may be no good, a sentence each.
	Cautions []string  `json:"cautions,omitempty"`
	RankBy   Criterion `json:"rank_by,omitzero"`
}

// Trial is one choice of settings, as it was last measured.
type Trial struct {
	Choices  []train.Choice `json:"choices"` // of the settings that were searched
	Default  bool           `json:"default,omitzero"`
	Rounds   int            `json:"rounds,omitzero"` // of halving that it took part in
	Steps    int64          `json:"steps"`
	Diverged bool           `json:"diverged,omitzero"`
	Score
}

// Search looks for good settings with a rate range test and successive halving.
// It ends early if more time would not help.
//
// The recipe's rate is only a first guess. Its other choices are kept, and of
// those that it leaves open, decay, noise, shift and the hidden size are searched;
// by likelihood also the CD steps, the terms, the sparsity and the gain cap.
// How far the search gets depends on the machine's speed, so it is not repeatable.
func Search(ctx context.Context, d *data.Dataset, recipe Recipe, o TuneOptions) (Tuning, error) {
	end := clock(o.Now).now().Add(o.Budget)
	s, err := newSearch(d, recipe, o)
	if err != nil {
		return Tuning{}, err
	}
	s.run(ctx, func() time.Time { return end })
	return s.found, ctx.Err()
}

type search struct {
	Recipe
	data     *data.Dataset
	options  TuneOptions
	clock    clock
	defaults train.Settings // the recipe's, with the default rate
	guess    float64        // the recipe's rate
	searched []train.Setting

	holdout             float64
	gallery, validation *data.Set
	temperatures        int  // of a likelihood
	pace                pace // of the usual settings

	mu    sync.Mutex
	found Tuning
}

// pace is the wall time that the parts of a trial take on one thread.
type pace struct{ step, start, measure time.Duration }

func newSearch(d *data.Dataset, recipe Recipe, o TuneOptions) (*search, error) {
	if o.RankBy == ByLikelihood && !recipe.gives(train.Preset.Name) {
		recipe.Choices = append(slices.Clip(recipe.Choices), train.Preset.To(train.PresetGenerative))
	}
	recipe, err := recipe.canonical()
	if err != nil {
		return nil, err
	}
	given, err := train.Resolve(d, recipe.Choices...)
	if err != nil {
		return nil, err
	}
	if err := o.RankBy.check(d.All.Classes != nil, shapeOf(given)); err != nil {
		return nil, err
	}
	recipe.Choices = slices.DeleteFunc(recipe.Choices, func(c train.Choice) bool { return c.Is(train.Rate) })
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	s := &search{Recipe: recipe, data: d, options: o, clock: o.Now, guess: given.Rate}
	s.defaults, err = train.Resolve(d, recipe.Choices...)
	if err != nil {
		return nil, err
	}
	if given, err = withValidation(d, given); err != nil {
		return nil, err
	}
	s.holdout = given.Holdout
	parts := given.Split(d)
	s.gallery, s.validation = metric.Sample(parts.Train, galleryImages), metric.Sample(parts.Validation, validationImages)
	t, err := s.start(d, s.defaults, train.Options{Threads: 1, NoCurve: true}) // so that a bad plan is refused now
	if err != nil {
		return nil, err
	}
	defer t.Close()
	s.searched = s.openSettings(t.Snapshot().Shape())
	return s, nil
}

// run searches until a deadline. It asks end for that after timing a trial, since the answer depends on the pace.
func (s *search) run(ctx context.Context, end func() time.Time) {
	const rateShare = 0.2
	s.found = Tuning{Rates: []Trial{}, Trials: []Trial{}, RankBy: s.options.RankBy}
	s.calibrate(ctx)
	deadline := end().Add(-s.pace.measure) // for the untrained model
	timed, cancel := s.clock.withDeadline(ctx, deadline)
	defer cancel()
	rates := s.testRates(timed, scale(s.clock.until(deadline), rateShare))
	finalists := s.halve(timed, s.candidates(rates, s.clock.until(deadline)), deadline)
	winner, reason := s.decide(finalists)
	cautions := s.cautions(ctx, finalists, winner)
	if ctx.Err() != nil {
		reason = "The search was interrupted."
	}
	s.report(func(t *Tuning) { t.Winner, t.Reason, t.Cautions = winner, reason, cautions })
}

// calibrate times the usual settings, and measures on fewer images if need be.
func (s *search) calibrate(ctx context.Context) {
	const steps, fewest = 30, 200
	allowance := s.options.Budget / 100
	stepping, cancel := s.clock.withTimeout(ctx, 3*allowance)
	defer cancel()
	c := s.newCandidate(s.defaults)
	s.advance(stepping, c, steps)
	s.pace = c.pace
	if c.run == nil {
		return
	}
	if s.options.RankBy == ByLikelihood {
		s.calibrateLikelihood(ctx, c, allowance)
		return
	}
	gallery, validation := s.gallery, s.validation
	for n := fewest; ctx.Err() == nil; n *= 2 {
		s.gallery, s.validation = metric.Sample(gallery, 3*n), metric.Sample(validation, n)
		s.score(ctx, c, s.gallery, s.validation)
		s.pace = c.pace
		if c.pace.measure > allowance/3 || 3*n >= gallery.Len() && n >= validation.Len() {
			break
		}
	}
	s.found.Images = s.validation.Len()
}

// calibrateLikelihood chooses the effort of an estimate, whose cost hardly depends on the images.
func (s *search) calibrateLikelihood(ctx context.Context, c *candidate, allowance time.Duration) {
	const images, fewestTemperatures = 1000, 1000
	s.gallery, s.validation, s.temperatures = metric.Sample(s.gallery, images), metric.Sample(s.validation, images), fewestTemperatures
	s.score(ctx, c, s.gallery, s.validation)
	s.pace, s.found.Images = c.pace, s.validation.Len()
	if longer := scale(c.pace.measure, rankingTemperatures/fewestTemperatures); longer < allowance {
		s.temperatures, s.pace.measure = rankingTemperatures, longer
	}
}

// testRates runs briefly at rates from far below the default to far above it, and
// returns those that did not diverge, the best first.
func (s *search) testRates(ctx context.Context, allowance time.Duration) []float64 {
	const mostSteps, probe = 200, 500
	const sameRate = 1.15 // rates nearer than this are one candidate
	rates := []float64{s.defaults.Rate, s.guess}
	for _, factor := range []float64{0.3, 3, 0.1, 10, 30, 0.01, 100} { // the likeliest first, in case time runs out
		rates = append(rates, twoDigits(s.defaults.Rate*factor))
	}
	var all []*candidate
	for _, rate := range rates {
		settings := s.defaults
		settings.Rate = rate
		near := func(c *candidate) bool { return math.Abs(math.Log(c.settings.Rate/rate)) < math.Log(sameRate) }
		if !slices.ContainsFunc(all, near) {
			all = append(all, s.newCandidate(settings))
		}
	}
	ctx, cancel := s.clock.withTimeout(ctx, 2*allowance)
	defer cancel()
	steps := min(s.affordable(all, allowance), mostSteps)
	s.each(all, func(c *candidate) {
		// So short a run says little about 1-NN, so a generative model is judged by its error or its likelihood.
		if s.advance(ctx, c, steps) && s.score(ctx, c, nil, metric.Sample(s.validation, probe)) {
			s.report(func(t *Tuning) {
				t.Rates = append(slices.Clone(t.Rates), c.Trial)
				slices.SortFunc(t.Rates, func(a, b Trial) int {
					return slices.Compare(numbers(a.Choices[0].Value), numbers(b.Choices[0].Value))
				})
			})
		}
	})
	rates = nil
	for _, c := range s.bestFirst(all) {
		rates = append(rates, c.settings.Rate)
	}
	return rates
}

// halve trains the candidates in rounds of equal time, and drops the worse half
// after each. It returns those of the last whole round, the best first.
func (s *search) halve(ctx context.Context, all []*candidate, deadline time.Time) (finalists []*candidate) {
	const spare = 0.85 // of a round's time, since the pace varies
	alive, trials, steps := all, map[*candidate]Trial{}, int64(0)
	for round := 1; len(alive) > 0; round++ {
		left := max(math.Ceil(math.Log2(float64(len(alive)))), 1)
		steps += s.affordable(alive, scale(s.clock.until(deadline), spare/left))
		s.each(alive, func(c *candidate) {
			if s.advance(ctx, c, steps) && s.score(ctx, c, s.gallery, s.validation) {
				c.Rounds = round
				s.report(func(t *Tuning) {
					trials[c] = c.Trial
					t.Trials = s.furthestFirst(all, trials)
				})
			}
		})
		whole := !slices.ContainsFunc(alive, func(c *candidate) bool { return c.Rounds < round })
		if !whole && round > 1 {
			break
		}
		finalists = nil
		ranked := s.bestFirst(alive)
		for _, c := range ranked {
			finalists = append(finalists, new(*c)) // as it is now, whatever a later round does to it
		}
		if !whole || len(ranked) <= 2 {
			break
		}
		// The defaults stay to the end, for the winner to be held against.
		keep := (len(ranked) + 1) / 2
		if i := slices.IndexFunc(ranked, func(c *candidate) bool { return c.Default }); i >= keep {
			ranked[keep-1] = ranked[i]
		}
		alive = ranked[:keep]
	}
	return finalists
}

func (s *search) furthestFirst(all []*candidate, measured map[*candidate]Trial) []Trial {
	var trials []Trial
	for _, c := range all {
		if trial, ok := measured[c]; ok {
			trials = append(trials, trial)
		}
	}
	slices.SortStableFunc(trials, func(a, b Trial) int { return cmp.Or(b.Rounds-a.Rounds, s.options.RankBy.compare(a.Score, b.Score)) })
	return trials
}

func (s *search) report(update func(*Tuning)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	update(&s.found)
	if s.options.Progress != nil {
		s.options.Progress(s.found)
	}
}

func scale(d time.Duration, by float64) time.Duration { return time.Duration(float64(d) * by) }

package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"kronoscope/data"
	"kronoscope/model/internal/team"
	"kronoscope/model/train"
)

// TuneOptions say what a search for good settings may spend, and what it is for.
type TuneOptions struct {
	// Budget is wall time. Zero means [UsualBudget], or as much more as the search needs.
	Budget  time.Duration
	Began   time.Time // when the budget began to be spent; zero for now
	Threads int       // 0 means every core
	RankBy  Criterion // zero for the model's [Purpose]
	// Trains says that the budget must also cover [TuningPlan.Train].
	Trains bool
}

// UsualBudget is what a search for good settings takes unasked.
const UsualBudget = 30 * time.Second

// A BudgetError refuses a budget in which a search could show nothing.
type BudgetError struct{ Budget, Needed time.Duration }

func (e *BudgetError) Error() string {
	return fmt.Sprintf("a budget of %v is too small to compare settings on these images, at this computer's present speed: it needs %v",
		e.Budget, e.Needed)
}

// A TuningPlan is a search whose ranges, trials and epochs were chosen to fit a budget.
type TuningPlan struct {
	Sweep  *Sweep
	Budget time.Duration

	data       *data.Dataset
	recipe     Recipe    // without the rate
	until, end time.Time // of the search, and of the budget
	pace       pace
	threads    int
}

// pace is the wall time in seconds of one epoch and of one brief measurement, each on one thread, and of the winner's measurement.
type pace struct{ epoch, measure, final float64 }

// PlanTuning times a trial, and plans a search around the defaults. The recipe's rate only stretches the range of rates.
// Its other choices are kept, and of those that it leaves open, the table of settings says which are searched.
func PlanTuning(ctx context.Context, d *data.Dataset, recipe Recipe, o TuneOptions) (*TuningPlan, error) {
	began, guess := cmp.Or(o.Began, time.Now()), valueOf(recipe.Choices, train.Rate.Name)
	recipe, err := recipe.canonical()
	if err != nil {
		return nil, err
	}
	recipe.Choices = slices.DeleteFunc(recipe.Choices, func(c train.Choice) bool { return c.Is(train.Rate) })
	p := &TuningPlan{data: d, recipe: recipe, threads: team.Count(o.Threads)}
	recipe.Choices = slices.DeleteFunc(slices.Clone(recipe.Choices), func(c train.Choice) bool { return c == train.Holdout.To("0") })
	s, err := NewSweep(d, recipe, nil, 0) // trials hold images out, even if the winner does not
	if err != nil {
		return nil, err
	}
	defaults, _ := s.settings(d, s.Cells()[0]) // NewSweep has checked it
	if s, err = s.RankedBy(d, cmp.Or(o.RankBy, Purpose(d.Kind, defaults))); err != nil {
		return nil, err
	}
	s.Brief = true
	r, err := p.measurePace(ctx, s, defaults)
	if err != nil {
		return nil, err
	}
	search := Search{Ranges: rangesFor(r, recipe, s.RankBy, guess), Brief: true}
	epochs, err := p.fit(&search, r, o, began)
	if err != nil {
		return nil, err
	}
	if epochs < defaults.Epochs {
		s.Choices = append(s.Choices, train.Epochs.To(strconv.Itoa(epochs)))
		s.Recipe, _ = s.canonical() // it has been checked
	}
	p.Sweep, err = s.Searching(d, search)
	return p, err
}

// rangesFor lists what is searched around a run that has the defaults, the rate first.
func rangesFor(r *train.Run, recipe Recipe, by Criterion, guess string) (ranges []Range) {
	byError := by == ByError || by == "" && r.Data.Classes == nil
	for _, setting := range train.Table() {
		searched := setting.Search.Features
		if by == ByLikelihood {
			searched = setting.Search.Likelihood
		}
		if !searched || recipe.gives(setting.Name) || !setting.Applies(r.Settings) {
			continue
		}
		switch around, found := SuggestRange(setting, r); {
		case !found, setting.Is(train.Hidden) && byError: // by error alone, the largest always wins
		case setting.Is(train.Shift) && !r.Shape().Predicts():
		case setting.Is(train.Rate):
			if place := around.Place(guess); guess != "" && place >= -0.5 && place <= 1.5 { // a wilder one would waste the trials
				around = around.joined(Range{Name: setting.Name, Values: []string{guess}})
			}
			ranges = slices.Insert(ranges, 0, around)
		default:
			ranges = append(ranges, around)
		}
	}
	return ranges
}

// measurePace takes some steps with the defaults, measures the result, and returns it.
func (p *TuningPlan) measurePace(ctx context.Context, s *Sweep, defaults train.Settings) (*train.Run, error) {
	const mostSteps, longest = 100, 300 * time.Millisecond
	defaults.Balance = 0
	t, err := Training{Base: s.Base, Data: p.data, Settings: defaults, Options: train.Options{Threads: 1, NoCurve: true}}.start(nil)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	began := time.Now()
	for steps := 1; t.Step() && steps < mostSteps && time.Since(began) < longest; {
		steps++
	}
	r := t.Snapshot()
	if r.Step == 0 {
		return nil, errors.New("a run that takes no step has no settings to find: give it an epoch at least")
	}
	p.pace.epoch = time.Since(began).Seconds() / r.Epoch()

	all := defaults.Split(p.data)
	some := sampled(all)
	began = time.Now()
	w := &sweeper{Sweep: s, options: SweepOptions{Threads: 1}, total: 1}
	result := w.evaluate(ctx, r, briefEfforts, some.Train, some.Validation)[0]
	p.pace.measure = time.Since(began).Seconds()
	if result != nil { // the cost of 1-NN grows with both the gallery and the queries, though less than with their product
		more := float64(all.Train.Len()*(all.Test.Len()+all.Validation.Len())) / float64(some.Train.Len()*some.Validation.Len())
		p.pace.final = result.Seconds * math.Pow(more, 0.75) / float64(p.threads)
	}
	return r, ctx.Err()
}

// fit shares the budget between the trials and the winner. It sets the number of trials, and returns their epochs.
func (p *TuningPlan) fit(search *Search, r *train.Run, o TuneOptions, began time.Time) (epochs int, err error) {
	const (
		fewestSteps        = 200 // shorter trials favour rates that ruin a long run
		wanted, mostTrials = 30, 48
		measurements       = 2.5 // in a trial: the early one, the last, and often the untrained model's
		winnersShare       = 0.35
	)
	full, threads := r.Settings.Epochs, float64(min(p.threads, search.fewestTrials()))
	least := min(int(math.Ceil(fewestSteps*r.Epoch()/float64(r.Step))), full)
	if p.recipe.Plan != nil {
		least = full // its changes must come
	}
	trial := func(epochs int) float64 { return float64(epochs)*p.pace.epoch + measurements*p.pace.measure }
	searching, winner := float64(search.fewestTrials())*trial(least)/threads, 0.0
	if o.Trains {
		winner = float64(least)*p.pace.epoch + p.pace.final
	}
	spent := time.Since(began).Seconds()
	needed := time.Duration(math.Ceil(1.2*(spent+searching+winner))) * time.Second // with room, since the pace varies
	p.Budget = cmp.Or(o.Budget, max(UsualBudget, needed))
	left := p.Budget.Seconds() - spent
	if left < searching+winner {
		return 0, &BudgetError{p.Budget, needed}
	}
	if o.Trains {
		whole := balancing*float64(full)*p.pace.epoch + p.pace.final
		winner = max(winner, min(whole, winnersShare*left, left-searching))
	}
	each := (left - winner) * threads / wanted
	epochs = int(min(max((each-trial(0))/p.pace.epoch, float64(least)), float64(full)))
	p.end, search.Trials = began.Add(p.Budget), mostTrials
	p.until = p.end.Add(-time.Duration((winner + 1.5*trial(epochs)) * float64(time.Second)))
	return epochs, nil
}

// balancing is how many times as long a run may take for being balanced at its end.
const balancing = 1.5

// Search runs the plan's sweep in a folder, until it is done or its time is up, and picks the winner.
func (p *TuningPlan) Search(ctx context.Context, dir string, o SweepOptions) (*Folder, Tuning, error) {
	o.Until = p.until
	f, err := p.Sweep.Run(ctx, p.data, dir, o)
	if err != nil {
		return f, Tuning{}, err
	}
	done := *f.Sweep // the trials that there was no time for are not missing
	done.Trials = 1
	for _, c := range f.Cells {
		done.Trials = max(done.Trials, c.Trial)
	}
	if err := writeJSON(filepath.Join(dir, manifestName), manifest{formatVersion, &done}); err != nil {
		return f, Tuning{}, err
	}
	if f, err = f.Refresh(); err != nil {
		return nil, Tuning{}, err
	}
	found, err := p.verdict(f)
	return f, found, err
}

// Train trains the winner, for as many of its epochs as fit the budget and no fewer than a trial had.
// If the context ends, the run is returned as it stands.
func (p *TuningPlan) Train(ctx context.Context, found Tuning) (*train.Run, error) {
	settings := found.Winner
	if tried := found.run; tried != nil && p.recipe.Plan == nil {
		epoch := cmp.Or(tried.Seconds/tried.Epoch(), p.pace.epoch)
		if settings.Balance > 0 {
			epoch *= balancing
		}
		fit := (time.Until(p.end).Seconds() - p.pace.final) / epoch
		settings.Epochs = int(min(max(fit, float64(tried.Start.Epochs)), float64(settings.Epochs)))
		shorter, err := p.resolve(found.Chosen, train.Epochs.From(settings))
		if err != nil {
			return nil, err
		}
		settings.Balance = shorter.Balance // its default follows the run's length
	}
	t, err := p.recipe.start(p.data, settings, train.Options{Threads: p.threads})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	return t.Train(ctx, nil), nil
}

func (p *TuningPlan) resolve(chosen []train.Choice, more ...train.Choice) (train.Settings, error) {
	return p.recipe.Base.Resolve(p.data, slices.Concat(p.recipe.Choices, chosen, more)...)
}

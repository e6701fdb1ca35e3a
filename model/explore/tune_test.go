package explore

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
)

func replays(t *testing.T, d *data.Dataset, r *train.Run) bool {
	again := must(train.Replay(d, r, train.Options{NoCurve: true}))(t)
	defer again.Close()
	return sameWeights(again.Train(t.Context(), nil), r)
}

// stopped is a clock by which all work takes no time.
func stopped() time.Time { return time.Time{} }

// ticking returns a clock that goes on by a tick whenever it is read. A search
// reads it at every step, so it counts work, whatever the machine's speed.
func ticking(tick time.Duration) func() time.Time {
	var readings atomic.Int64
	return func() time.Time { return time.Time{}.Add(time.Duration(readings.Add(1)) * tick) }
}

// No time passes, so the search ends because its runs do.
func TestRaceTuneRecoversFromABadRate(t *testing.T) {
	d := barData(t)
	for _, rate := range []string{"1000", "1e-07"} {
		reports := 0
		o := TuneOptions{Budget: time.Minute, Now: stopped, Progress: func(Tuning) { reports++ }}
		tuning, r, err := Tune(t.Context(), d, recipe("epochs=20 hidden=5x5 decay=0.001 lr="+rate), o)
		if err != nil {
			t.Fatal(err)
		}
		s := r.Settings
		if r.Status != train.Finished || s.Rate < 1e-3 || s.Rate > 10 || s.Decay != 0.001 ||
			s.Hidden.Rows != 5 || r.Data.Train != 108 || !replays(t, d, r) {
			t.Errorf("from %s: %s with %+v", rate, r.Status, s)
		}
		if !slices.ContainsFunc(tuning.Rates, func(t Trial) bool { return t.Choices[0].Value == rate }) || reports < len(tuning.Trials) {
			t.Errorf("the guess %s was not tried, or not reported: %+v", rate, tuning.Rates)
		}
		trials := tuning.Trials
		if !trials[0].Default && !trials[1].Default || trials[1].Rounds < 2 || trials[2].Rounds == trials[1].Rounds {
			t.Errorf("the last round is not the defaults and one other: %+v", trials)
		}
	}
}

func TestTuneShortensARunThatCannotFit(t *testing.T) {
	d := barData(t)
	for _, schedule := range []string{"constant", "cosine"} {
		o := TuneOptions{Budget: 5 * time.Second, Threads: 1, Now: ticking(time.Millisecond)}
		began := o.Now()
		_, r, err := Tune(t.Context(), d, recipe("epochs=1000000 schedule="+schedule), o)
		if err != nil {
			t.Fatal(err)
		}
		if spent := o.Now().Sub(began); spent > o.Budget || spent < o.Budget/2 {
			t.Errorf("%s: spent %v of %v", schedule, spent, o.Budget)
		}
		if r.Status != train.Finished || r.Epoch() != float64(r.Settings.Epochs) || r.Epoch() >= 1e6 || !replays(t, d, r) {
			t.Errorf("%s: %s at epoch %v of %d", schedule, r.Status, r.Epoch(), r.Settings.Epochs)
		}
	}
}

func TestABudgetTooShortForAnyTrialGivesTheDefaults(t *testing.T) {
	d := barData(t)
	tuning := must(Search(t.Context(), d, Recipe{}, TuneOptions{Budget: time.Second, Now: ticking(time.Second)}))(t)
	if len(tuning.Trials) > 0 || tuning.Winner != must(train.Resolve(d))(t) || !strings.Contains(tuning.Reason, "too short") {
		t.Errorf("got %+v", tuning)
	}
}

func TestTheDefaultsLoseOnlyByAClearMargin(t *testing.T) {
	usual, other := train.Settings{Rate: 1}, train.Settings{Rate: 2}
	for _, c := range []struct {
		best, defaults Score
		images         int
		want           train.Settings
	}{
		{Score{Accuracy: new(0.91)}, Score{Accuracy: new(0.9)}, 100, usual},
		{Score{Accuracy: new(0.91)}, Score{Accuracy: new(0.9)}, 4000, other},
		{Score{ReconError: new(0.199)}, Score{ReconError: new(0.2)}, 100, usual},
		{Score{ReconError: new(0.15)}, Score{ReconError: new(0.2)}, 100, other},
	} {
		s := search{defaults: usual, found: Tuning{Images: c.images}}
		got, why := s.decide([]*candidate{{settings: other, Trial: Trial{Score: c.best}}, {Trial: Trial{Default: true, Score: c.defaults}}})
		if got != c.want {
			t.Errorf("on %d images: rate %v. %s", c.images, got.Rate, why)
		}
	}
}

func TestSearchWithoutLabelsKeepsTheHiddenSize(t *testing.T) {
	labelled, pixels := bars(t, 90, 1, 0), make([]float32, 90*64)
	for i := range labelled.Len() {
		labelled.Image(i, pixels[i*64:])
	}
	d := must(data.NewDataset("bare", must(data.NewSet(data.Size{Rows: 8, Cols: 8}, pixels, nil, nil))(t), nil))(t)
	tuning := must(Search(t.Context(), d, recipe("epochs=30"), TuneOptions{Budget: time.Minute, Now: stopped}))(t)
	usual := must(train.Resolve(d))(t)
	if best := tuning.Trials[0]; best.Accuracy != nil || best.ReconError == nil || tuning.Winner.Hidden != usual.Hidden {
		t.Errorf("got %+v", tuning)
	}
}

func TestAnInterruptedSearchSaysSo(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := TuneOptions{Budget: time.Minute, Now: stopped, Progress: func(Tuning) { cancel() }}
	if _, err := Search(ctx, barData(t), Recipe{}, o); !errors.Is(err, context.Canceled) {
		t.Errorf("Search gives %v", err)
	}
	if _, r, err := Tune(ctx, barData(t), Recipe{}, o); err != nil || r.Status != train.Interrupted {
		t.Errorf("Tune gives %v, %+v", err, r)
	}
}

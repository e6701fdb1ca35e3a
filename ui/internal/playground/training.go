package playground

import (
	"context"
	"fmt"
	"math"
	"time"

	"kronoscope/model/toy"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
)

// The pace, in rounds a second. Most of the change comes in the first steps, so it rises
// from the least to the most over some time. A round then takes about 6 s.
const (
	leastPace, mostPace = 0.008, 0.27
	risingTime          = 3 * time.Second
)

// Training is a small machine's run, which goes on in the background a turn at a time.
type Training struct {
	run      *toy.Run
	playing  bool
	hurried  bool
	working  bool
	meantime []change // made during the turn in hand, and so to be made again on its result
	lastTurn time.Time
	risen    time.Duration // how long the pace has been rising
}

// A change returns a run as it is afterwards. On an error it returns the run as it was.
type change func(*toy.Run) (*toy.Run, error)

// Run is the latest moment of the run.
func (t *Training) Run() *toy.Run { return t.run }

// Playing reports whether it is learning.
func (t *Training) Playing() bool { return t.playing }

// Play has it learn to the end of the round, or for another.
func (t *Training) Play() {
	if t.run.Finished() {
		t.beginRound()
	}
	if !t.playing {
		t.playing, t.risen = true, 0
	}
}

// Pause stops it learning.
func (t *Training) Pause() { t.playing, t.hurried = false, false }

// Set changes a setting, as a knob does.
func (t *Training) Set(c train.Choice) error {
	return t.change(func(r *toy.Run) (*toy.Run, error) { return r.With(c) })
}

func (t *Training) beginRound() {
	_ = t.change(func(r *toy.Run) (*toy.Run, error) { return r.Again(), nil })
}

// change takes effect at once, and loses none of the steps that are being taken.
func (t *Training) change(c change) (err error) {
	if t.run, err = c(t.run); err == nil && t.working {
		t.meantime = append(t.meantime, c)
	}
	return err
}

// stepsDue is how many steps the next turn takes to keep the pace.
func (t *Training) stepsDue(f frame) int {
	const longestTurn, hurriedTurns = 250 * time.Millisecond, 20
	switch {
	case !t.playing:
		return 0
	case t.hurried || f.hurry:
		return t.run.Round()/hurriedTurns + 1
	}
	passed := min(f.now.Sub(t.lastTurn), longestTurn)
	t.risen = min(t.risen+passed, risingTime)
	pace := leastPace * math.Pow(mostPace/leastPace, t.risen.Seconds()/risingTime.Seconds())
	return int(math.Ceil(float64(t.run.Round()) * pace * passed.Seconds()))
}

// takeTurn trains in the background if it is playing, and there has measure look at the result. What
// that returns is called once the run has moved on. It does nothing while another turn is in hand.
func (t *Training) takeTurn(f frame, measure func(*toy.Run) (apply func())) {
	if t.working {
		return
	}
	from, steps := t.run, t.stepsDue(f)
	t.working, t.lastTurn = true, f.now
	f.queue.StartJob(func(context.Context) func() {
		run, apply := from, func() {}
		err := jobs.Try(func() (err error) {
			if steps > 0 {
				run, err = from.Train(steps)
			}
			apply = measure(run)
			return err
		})
		return func() {
			for _, c := range t.meantime {
				run, _ = c(run) // it was accepted a few steps ago
			}
			t.run, t.working, t.meantime = run, false, nil
			if err != nil {
				f.queue.Report(err)
			}
			if err != nil || run.Finished() {
				t.Pause()
			}
			apply()
		}
	})
}

func (t *Training) save(w *Work) { w.Weights = t.run.Weights() }

func (t *Training) loadWeights(w *Work, mostHidden int) (err error) {
	if n := len(w.Weights.C); n < 1 || n > mostHidden {
		return fmt.Errorf("it has %d hidden units, and the machine takes from 1 to %d", n, mostHidden)
	}
	t.run, err = t.run.WithWeights(w.Weights)
	return err
}

// scripted are the settings that a script may change. The others would break what the pictures assume.
var scripted = []train.Setting{train.Rate, train.Momentum, train.Decay, train.CD, train.Persistent, train.Restart, train.Schedule}

// verbs are the actions of every machine that learns. Play starts it, or says why it cannot.
func (t *Training) verbs(play func() error) []verb {
	learn := func(word string, hurried bool) verb {
		return verb{word, func(a action) error {
			if err := plain(word, func() { t.hurried = hurried }).do(a); err != nil {
				return err
			}
			return play()
		}}
	}
	verbs := []verb{learn("learn", false), learn("learned", true)}
	for _, s := range scripted {
		verbs = append(verbs, verb{s.Name, func(a action) error { return t.Set(s.To(a.text())) }})
	}
	return verbs
}

// Package advice reads a run's signals and says in one sentence what is wrong
// with it, on what evidence, and what would help.
package advice

import (
	"context"
	"math"
	"strconv"
	"time"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// A Topic is what a piece of advice is about.
type Topic string

// The topics. The zero Topic is no advice.
const (
	ChainsLeftBehind Topic = "chains left behind"
	RateTooHigh      Topic = "rate too high"
	RateTooLow       Topic = "rate too low"
	DeadUnits        Topic = "dead units"
	Overfitting      Topic = "overfitting"
	NoiseTooHigh     Topic = "noise too high"
	AtLimit          Topic = "at the limit"
)

// Warns tells a fault from mere news.
func (t Topic) Warns() bool { return t != "" && t != AtLimit }

// Advice is a finding with its remedy.
type Advice struct {
	Topic    Topic
	Sentence string // the finding and its evidence
	Action   string // the remedy in a few words, for a button; "" if no setting would help
	Remedy   []train.Choice
	Afresh   bool // the remedy is for a new run, not for this one
	Hurried  bool // that run is wanted for its result, and so goes at full pace
}

// An Input is a snapshot of a run, with what has been measured of it. A figure is nil until it is known.
type Input struct {
	Run *train.Run
	// Limit and TrainLimit are the [train.Limit] on held-out and on training images.
	// The second is read only if the run has no validation images.
	Limit, TrainLimit *float64
	UnitStats         *metric.UnitStats
}

// rules are in order of urgency: a wrong rate causes or hides the rest.
var rules = []struct {
	topic Topic
	// check gives advice without its topic, if it has any. slack is 1, or more
	// while its advice stands, and loosens its thresholds by that factor.
	check func(e evidence, slack float64) (Advice, bool)
}{
	{ChainsLeftBehind, chainsLeftBehind},
	{NoiseTooHigh, noiseTooHigh}, // at a sound rate; it shrinks the weights until every step looks long
	{RateTooHigh, rateTooHigh},
	{RateTooLow, rateTooLow},
	{DeadUnits, deadUnits},
	{Overfitting, overfitting},
	{AtLimit, atLimit},
}

const (
	// leastStay is how long a sentence stands while the run goes on, so that it can be read.
	leastStay = 3 * time.Second
	// standingSlack keeps a signal that hovers at a threshold from turning its advice on and off.
	standingSlack = 1.4
)

// An Adviser follows a run, and changes its mind slowly. The zero value is ready.
type Adviser struct {
	standing Advice
	since    time.Time

	about scope
	usual train.Settings
}

// scope is what the standing advice is about. When it changes, that advice is dropped.
type scope struct {
	data       *data.Dataset
	start, now train.Settings
	generating bool
}

// Advise gives the advice for an input trained on d, or the zero Advice. A run
// without its data gets none, since nothing could be done about it.
func (a *Adviser) Advise(s Input, d *data.Dataset, playing bool, now time.Time) Advice {
	if d == nil || s.Run.Trouble != nil {
		a.standing = Advice{}
		return a.standing
	}
	if about := (scope{d, s.Run.Start, s.Run.Settings, aimsToGenerate(s.Run)}); about != a.about {
		method := about.now.Adam != a.about.now.Adam || about.now.Centred != a.about.now.Centred
		if about.data != a.about.data || about.start != a.about.start || about.generating != a.about.generating || method {
			a.usual = usualFor(d, s.Run)
		}
		a.about, a.standing = about, Advice{}
	}
	e, enough := gather(s, a.usual)
	switch {
	case !enough:
		a.standing = Advice{}
	case !playing || a.standing.Topic == "" || now.Sub(a.since) >= leastStay:
		a.standing, a.since = assess(e, a.standing.Topic), now
	}
	return a.standing
}

// usualFor gives the defaults for a run's model, aim and way of learning.
func usualFor(d *data.Dataset, r *train.Run) train.Settings {
	like := r.Settings
	if aimsToGenerate(r) && !modelsByDefault(r) {
		like.Preset = train.PresetGenerative
	}
	usual, err := r.Origin().Base().Resolve(d, append(like.Recipe(), train.Seed.From(like), train.Holdout.From(like))...)
	if err != nil {
		return r.Start // the default hidden size is too large for these images
	}
	return usual
}

func assess(e evidence, standing Topic) Advice {
	for _, rule := range rules {
		slack := 1.0
		if rule.topic == standing {
			slack = standingSlack
		}
		if advice, found := rule.check(e, slack); found {
			advice.Topic = rule.topic
			if advice.Remedy != nil && !advice.Afresh {
				advice.Remedy = append(advice.Remedy, timeToWork(e.Run)...)
			}
			return advice
		}
	}
	return Advice{}
}

// timeToWork lengthens a run that is too near its end for a remedy to show.
func timeToWork(r *train.Run) []train.Choice {
	const mostEpochs = 1e6
	length := float64(max(r.Start.Epochs, 1))
	if float64(r.Settings.Epochs)-r.Epoch() >= length/2 {
		return nil
	}
	return []train.Choice{train.Epochs.To(strconv.Itoa(int(min(math.Ceil(r.Epoch())+length, mostEpochs))))}
}

// On measures a run that was trained on d and has stopped, and gives the advice for it.
func On(ctx context.Context, r *train.Run, d *data.Dataset, threads int) (Advice, error) {
	if err := r.Check(d); err != nil || r.Model == nil || r.Data.Kind.Upscales() {
		return Advice{}, err
	}
	parts := r.Settings.Split(d)
	in := Input{Run: r, UnitStats: metric.NewUnitStats(r.Model, parts.Train)}
	advise := func(limit *float64) Advice {
		in.Limit, in.TrainLimit = limit, limit
		return new(Adviser).Advise(in, d, false, time.Time{})
	}
	// The limit is slow to find. A classifier is judged without it, and binary units are blamed only for being far from it,
	// so they need it only if they are too far from 0.
	if r.Shape().Predicts() || !r.Shape().Linear() && advise(new(0.0)).Topic == advise(nil).Topic {
		return advise(nil), nil
	}
	images := parts.Train
	if r.Validates() {
		images = parts.HeldOut()
	}
	limit, err := train.Limit(ctx, r.Shape(), parts.Train, images, threads)
	if err != nil {
		return Advice{}, err
	}
	return advise(limit), nil
}

package session

import (
	"strconv"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot"
)

// An openRun is a run with its data, its trainer and its file.
type openRun struct {
	data   *data.Dataset // nil, with parts and live, if it could not be found
	parts  *train.Parts
	live   *train.Live
	serial int
	shown  *train.Run // the moment that the user has gone back to, if any
	frame  *train.Frame
	stored stored
	until  float64 // the epoch at which a lesson pauses it, if one does
	// ahead is the run as far as it once got, with the moments on the way, while live repeats it.
	ahead       *train.Frame
	lineage     *plot.Lineage
	likelihoods *train.LikelihoodCurve // measured along the whole run
	warning     error                  // to report when it becomes current
}

// Frame is the live run as of the last tick.
func (o *openRun) Frame() *train.Frame { return o.frame }

// Run is the snapshot on show: the live one, unless [Session.Rewind] chose another.
func (o *openRun) Run() *train.Run {
	if o.shown != nil {
		return o.shown
	}
	return o.frame.Run
}

// Data is the run's data, or nil if it was opened without.
func (o *openRun) Data() *data.Dataset { return o.data }

// Serial numbers the session's runs. It changes when the run is replaced.
func (o *openRun) Serial() int { return o.serial }

// Upscaling reports whether the run is one of super-resolution.
func (o *openRun) Upscaling() bool {
	return o.frame != nil && o.frame.Run.Data.Kind.Upscales()
}

// A Moment is a cache key for one state of the model on show.
type Moment struct {
	Serial int // of the run
	Step   int64
	shape  model.Shape
	remade int // how often a change has altered the model itself
}

// Moment returns the key of the snapshot on show.
func (o *openRun) Moment() Moment {
	r := o.Run()
	m := Moment{Serial: o.serial, Step: r.Step, shape: r.Shape()}
	for _, c := range r.Changes {
		if setting, _ := train.Lookup(c.Name); setting.Remakes {
			m.remade++
		}
	}
	return m
}

// Finished reports whether the run on show has reached its last epoch.
func (o *openRun) Finished() bool { return o.Run().Status == train.Finished && !o.Rewound() }

func (o *openRun) extension() train.Choice {
	r := o.Run()
	return train.Epochs.To(strconv.Itoa(r.Settings.Epochs + max(1, r.Start.Epochs)))
}

// Pause stops training.
func (o *openRun) Pause() {
	if o.live != nil {
		o.live.Pause()
	}
}

// AwaitChange takes in a change that was just set, if the trainer makes it within a
// few milliseconds. It then shows in the repaint that is due anyway, a frame sooner.
func (o *openRun) AwaitChange() {
	const patience = 25 * time.Millisecond
	for began := time.Now(); o.live != nil && time.Since(began) < patience; time.Sleep(patience / 50) {
		if latest := o.live.Latest(); latest.Run.Settings != o.frame.Run.Settings {
			o.frame = latest
			return
		}
	}
}

// File is the path of the file that holds the live run as it now stands, or "".
func (o *openRun) File() string {
	if !o.stored.isAt(o.Whole()) {
		return ""
	}
	return o.stored.path
}

// Latest is the live run with every change made so far, to be saved. It waits
// for the trainer, so call what it returns in the background.
func (o *openRun) Latest() func() *train.Run {
	o = new(*o) // the session may hold another run by then
	return func() *train.Run {
		if o.live != nil {
			return o.WithLikelihoods(o.furthest(o.live.Sync().Run))
		}
		return o.frame.Run
	}
}

// stepPatience is how long a run that is being closed may spend on the single steps still in its queue.
const stepPatience = time.Second

// stop ends the trainer, and gives the run as far as it has got.
func (o *openRun) stop() *train.Run {
	if o.live != nil {
		defer time.AfterFunc(stepPatience, o.live.Interrupt).Stop()
		return o.WithLikelihoods(o.furthest(o.live.Close()))
	}
	return o.frame.Run
}

package explore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
)

// checkpointEvery bounds the work that is lost when the process is killed. Tests shorten it.
var checkpointEvery = 30 * time.Second

// A Training is one run that outlasts an interruption or a kill: started again, it goes on
// from its checkpoint, and ends with the same weights.
type Training struct {
	Base     train.Origin // zero for a model of pixels
	Data     *data.Dataset
	Settings train.Settings
	Plan     []train.Change // of each, only the Choice and Epoch count
	Options  train.Options

	// Checkpoint is the file that holds the run while it is unfinished.
	Checkpoint string
	// Stops are the epochs, in rising order, at which the run is given to Finish. None means once, at its end.
	Stops []int
	// ProcessorTime counts the run's seconds by its one thread's use of the processor, and not by the wall.
	ProcessorTime bool

	// Watch is shown the run about ten times a second, and wherever it stops.
	Watch func(*train.Run)
	// Finish measures and stores the run at one of its stops, which counts from 0. A run that has
	// diverged is given as it stands for each stop that is left.
	Finish func(stop int, r *train.Run) error
}

// errStartAgain ends a resumed run that has diverged. Where a divergence is rolled back to depends on
// where the trainer began, so only a run from the first step gives a result that can be repeated.
var errStartAgain = errors.New("the run diverged after it was resumed")

// errEnough is what a Finish returns to end the run at that stop.
var errEnough = errors.New("the run needs no more training")

// Run trains, from the checkpoint if there is one that fits, and removes that at the end.
func (t Training) Run(ctx context.Context) error {
	if trainer := t.resume(); trainer != nil {
		if err := t.train(ctx, trainer, true); !errors.Is(err, errStartAgain) {
			return err
		}
	}
	trainer, err := t.start(nil)
	if err != nil {
		return err
	}
	return t.train(ctx, trainer, false)
}

// start returns a trainer that goes on from a snapshot or, if that is nil, begins the run with its plan.
func (t Training) start(from *train.Run) (*train.Trainer, error) {
	if from != nil {
		return train.Resume(t.Data, from, t.Options)
	}
	trainer, err := train.NewFrom(t.Base, t.Data, t.Settings, t.Options)
	if err != nil {
		return nil, err
	}
	for _, c := range t.Plan {
		if err := trainer.Plan(c.Epoch, c.Name, c.Value); err != nil {
			trainer.Close()
			return nil, fmt.Errorf("--at %v:%s=%s: %w", c.Epoch, c.Name, c.Value, err)
		}
	}
	return trainer, nil
}

// resume returns a trainer at the checkpoint, or nil if there is none that this run can go on from.
func (t Training) resume() *train.Trainer {
	r, err := train.Open(t.Checkpoint)
	if err != nil || r.Start != t.Settings || r.Data.Below.Fingerprint() != t.Base.Below().Fingerprint() || r.Status == train.Diverged {
		return nil
	}
	pastStop, lacksCurve := len(t.Stops) > 0 && r.Epoch() > float64(t.Stops[0]), !t.Options.NoCurve && len(r.Curve) == 0
	if pastStop || lacksCurve {
		return nil
	}
	trainer, _ := t.start(r) // it is nil if the checkpoint is of other data
	return trainer
}

func (t Training) train(ctx context.Context, trainer *train.Trainer, resumed bool) error {
	defer trainer.Close()
	r, saved := trainer.Snapshot(), time.Now()
	var timer *stopwatch
	if t.ProcessorTime {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		timer = &stopwatch{seconds: r.Seconds, trainer: r.Seconds}
	}
	watch := func(snapshot *train.Run) {
		r = timer.retime(snapshot)
		t.Watch(r)
		if r.Status != train.Diverged && time.Since(saved) > checkpointEvery {
			_ = r.Save(t.Checkpoint) // if the folder is at fault, Finish will say so
			saved = time.Now()
		}
	}
	for stop := range max(len(t.Stops), 1) {
		if r.Status != train.Diverged {
			if len(t.Stops) > 0 {
				if err := trainer.StopAt(float64(t.Stops[stop])); err != nil {
					return err
				}
			}
			timer.restart()
			watch(trainer.Train(ctx, watch))
		}
		if r.Status == train.Diverged && resumed {
			return errStartAgain
		}
		err := ctx.Err()
		if err == nil {
			err = t.Finish(stop, r)
		}
		if errors.Is(err, errEnough) {
			break
		}
		if err != nil {
			return errors.Join(err, r.Save(t.Checkpoint))
		}
	}
	_ = os.Remove(t.Checkpoint) // short runs never have one
	return nil
}

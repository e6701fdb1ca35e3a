package session

import (
	"cmp"
	"slices"
	"time"

	"kronoscope/model/train"
)

// A Timeline says where a run stands, in epochs.
type Timeline struct {
	Shown, Reached, End float64
}

// Timeline is that of the run on show.
func (o *openRun) Timeline() Timeline {
	whole := o.Whole()
	return Timeline{Shown: o.Run().Epoch(), Reached: whole.Epoch(), End: float64(whole.Settings.Epochs)}
}

// Whole is the run as far as it has ever got.
func (o *openRun) Whole() *train.Run { return o.furthest(o.frame.Run) }

// furthest returns the trainer's snapshot or, during a repeat, the later one that it has yet to catch up with.
func (o *openRun) furthest(live *train.Run) *train.Run {
	if o.ahead != nil && o.ahead.Run.Step > live.Step {
		return o.ahead.Run
	}
	return live
}

// Rewound reports whether the snapshot on show is from before the end of the
// whole run. Playing then repeats the run, and a change branches from it.
func (o *openRun) Rewound() bool { return o.Run().Step < o.Whole().Step }

// Snapshots lists those that can be shown, oldest first. There is at least one, and the last is the whole run.
func (o *openRun) Snapshots() []*train.Run {
	all, whole := slices.Clone(o.frame.History), o.Whole()
	if o.ahead != nil {
		all = append(all, o.frame.Run)
		all = append(all, o.ahead.History...)
	}
	all = slices.DeleteFunc(all, func(r *train.Run) bool { return r.Step >= whole.Step })
	slices.SortStableFunc(all, func(a, b *train.Run) int { return cmp.Compare(a.Step, b.Step) })
	return append(slices.CompactFunc(all, func(a, b *train.Run) bool { return a.Step == b.Step }), whole)
}

// catchUp forgets the run that is being repeated, once the repeat has come as far.
func (o *openRun) catchUp() {
	if o.ahead != nil && o.frame.Run.Step >= o.ahead.Run.Step {
		o.ahead = nil
	}
}

// trainerAt makes a paused trainer at a moment of this run, with the history that led to it.
func (o *openRun) trainerAt(moment *train.Run, options train.Options) (*train.Live, error) {
	moment.Trouble, moment.Status = nil, train.Interrupted // the run got past it
	return train.StartAt(o.data, moment, o.Snapshots(), options)
}

// settled waits briefly for the frame that shows the commands sent so far. If that is slow to come,
// it returns the latest.
func settled(live *train.Live) *train.Frame {
	const patience = 50 * time.Millisecond
	synced := make(chan *train.Frame, 1)
	go func() { synced <- live.Sync() }()
	select {
	case frame := <-synced:
		return frame
	case <-time.After(patience):
		return live.Latest()
	}
}

package session

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
)

// checkpointEvery is short enough that a crash loses at most half a minute, even if saving is slow.
const checkpointEvery = 10 * time.Second

// checkpointing saves the open runs as they go.
type checkpointing struct {
	folder  *library.Checkpoints // nil for none
	saved   map[int]*train.Run   // by serial
	leaving map[int]bool         // runs that were replaced, and have yet to be kept
	due     time.Time
	busy    bool
	failed  bool // the user has been told
}

// CheckpointTo has the session save its open runs there from time to time, until it closes.
func (s *Session) CheckpointTo(folder *library.Checkpoints) {
	s.checkpoints.folder, s.checkpoints.due = folder, time.Now().Add(checkpointEvery)
}

// unsaved gives the open runs that no file holds as they stand, by serial.
func (s *Session) unsaved() map[int]*train.Run {
	runs := map[int]*train.Run{}
	for _, o := range s.openRuns() {
		r := o.Whole()
		if o.live != nil {
			r = o.furthest(o.live.Latest().Run) // the frame of a parked run is an old one
		}
		if o.stored.worthKeeping(r) && !o.stored.isAt(r) {
			runs[o.serial] = r
		}
	}
	return runs
}

func (s *Session) checkpoint(now time.Time) {
	c := &s.checkpoints
	if c.folder == nil || c.busy || now.Before(c.due) {
		return
	}
	before, runs := c.saved, s.unsaved()
	for serial, r := range before {
		if c.leaving[serial] {
			runs[serial] = r
		}
	}
	c.due = now.Add(checkpointEvery)
	if maps.Equal(before, runs) {
		return
	}
	c.busy = true
	s.Jobs.Write(func() error { return saveChanged(c.folder, before, runs) }, func(err error) {
		c.busy = false
		switch {
		case err == nil:
			c.saved = runs
		case !c.failed:
			c.failed = true
			s.Jobs.Report(fmt.Errorf("the run is not being saved as it goes, so a crash would lose it: %w", err))
		}
	})
}

func saveChanged(folder *library.Checkpoints, before, runs map[int]*train.Run) error {
	for _, serial := range slices.Sorted(maps.Keys(runs)) {
		if runs[serial] == before[serial] {
			continue
		}
		if err := folder.Save(serial, runs[serial]); err != nil {
			return err
		}
	}
	for serial := range before {
		if runs[serial] == nil {
			folder.Forget(serial)
		}
	}
	return nil
}

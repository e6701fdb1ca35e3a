package session

import (
	"cmp"
	"math"
	"slices"

	"kronoscope/model/train"
	"kronoscope/ui/internal/plot"
)

// mostAncestors is how many ancestors' curves a branch shows.
const mostAncestors = 4

// Rewind pauses, and shows the moment nearest to an epoch. A file holds only a
// run's last moment, so the earlier ones are first rebuilt by a replay, as a task.
func (s *Session) Rewind(epoch float64) error {
	moments := s.Snapshots()
	s.visit(slices.MinFunc(moments, func(a, b *train.Run) int {
		return cmp.Compare(math.Abs(a.Epoch()-epoch), math.Abs(b.Epoch()-epoch))
	}))
	if oldest := moments[0]; oldest.Step > 0 && epoch < oldest.Epoch() {
		return s.rebuild(oldest, func() { _ = s.Rewind(epoch) })
	}
	return nil
}

// Skip pauses, and moves so many moments on, or back if n is negative.
func (s *Session) Skip(n int) error {
	moments := s.Snapshots()
	at, exact := slices.BinarySearchFunc(moments, s.Run().Step, func(r *train.Run, step int64) int { return cmp.Compare(r.Step, step) })
	if !exact && n > 0 {
		at--
	}
	s.visit(moments[min(max(at+n, 0), len(moments)-1)])
	if oldest := moments[0]; oldest.Step > 0 && at+n < 0 {
		return s.rebuild(oldest, func() { _ = s.Skip(at + n) })
	}
	return nil
}

func (s *Session) visit(r *train.Run) {
	if s.live != nil {
		s.live.Interrupt()
	}
	s.shown, s.rebuilding.arrive, s.stored.untouched = r, nil, false
	if r == s.frame.Run {
		s.shown = nil
	} else if s.HistoryDiffers() && !s.rebuilding.told {
		s.rebuilding.told = true
		s.Jobs.Report(s.rebuilding.mismatch)
	}
}

// repeat moves the trainer to the snapshot on show, with the run's later changes as its plan.
// It also replaces a trainer that a panic has ended.
func (s *Session) repeat() error {
	if s.frame.Fault == nil && (s.shown == nil || s.shown.Step == s.frame.Run.Step) {
		return nil
	}
	s.frame = settled(s.live)
	ahead := &train.Frame{Run: s.Whole(), History: s.Snapshots()}
	from := ahead.Run.Rewound(s.Run())
	from.Name = ahead.Run.Name
	live, err := s.trainerAt(from, s.trainer)
	if err != nil {
		return err
	}
	s.discard(s.live)
	// Only what lies ahead is held here, so that repeats do not pile up snapshots.
	ahead.History = slices.DeleteFunc(ahead.History, func(r *train.Run) bool { return r.Step <= from.Step })
	s.live, s.frame, s.ahead = live, live.Latest(), ahead
	s.live.Repeat(ahead.Run)
	s.live.SetPace(s.pace)
	s.live.PauseAt(s.until)
	s.catchUp()
	return nil
}

// branch starts a new run from the snapshot on show, with the choices made and
// the parent's later changes left out. Choices that change nothing start none.
func (s *Session) branch(choices []train.Choice) error {
	from, parent := *s.WithLikelihoods(s.Run()), s.Whole()
	from.Planned, from.Result, from.Validation, from.Name = nil, nil, nil, ""
	if parent.Name != "" {
		from.Name = parent.Name + ", branched"
	}
	from.Branch = &train.Branch{Parent: parent.Name, Epoch: from.Epoch(), Curves: [][]train.Point{parent.Curve}}
	if older := parent.Branch; older != nil {
		from.Branch.Curves = append(from.Branch.Curves, older.Curves[:min(len(older.Curves), mostAncestors-1)]...)
	}
	live, err := s.trainerAt(&from, s.trainer)
	if err != nil {
		return err
	}
	settings := from.Settings
	for _, c := range choices {
		setting, _ := train.Lookup(c.Name) // Set has checked the name
		err = cmp.Or(err, live.Set(c.Name, c.Value), setting.Set(&settings, c.Value))
	}
	if err != nil || settings == from.Settings {
		s.discard(live)
		return err
	}
	lineage := &plot.Lineage{Likelihoods: s.likelihoods}
	play := s.frame.Playing && s.shown == nil
	s.replace(openRun{data: s.data, parts: s.parts, live: live, frame: settled(live), lineage: lineage}, play)
	return nil
}

package session

import (
	"slices"

	"kronoscope/data"
)

// A parkedRun is open but paused, while another has the window: a lesson's, or one that needs other tabs.
type parkedRun struct {
	openRun
	playing bool // when it was parked
}

// park pauses the current run and leaves the session without one. It returns nil if there was none.
func (s *Session) park() *parkedRun {
	if s.frame == nil {
		return nil
	}
	p := &parkedRun{s.openRun, s.live != nil && s.live.Latest().Playing && s.shown == nil}
	s.Pause()
	s.parked, s.openRun = append(s.parked, p), openRun{}
	return p
}

// unpark takes a run off the list of parked ones.
func (s *Session) unpark(p *parkedRun) openRun {
	s.parked = slices.DeleteFunc(s.parked, func(other *parkedRun) bool { return other == p })
	return p.openRun
}

// findParked returns the parked run that upscales, or that does not, or nil. It passes over one that waits for a lesson to end.
func (s *Session) findParked(upscaling bool) *parkedRun {
	for _, p := range s.parked {
		if p.Upscaling() == upscaling && (s.lesson == nil || p != s.lesson.own) {
			return p
		}
	}
	return nil
}

// turnTo parks the current run unless it upscales just as asked, and makes current the parked one that does, if any.
func (s *Session) turnTo(upscaling bool) {
	if s.Upscaling() == upscaling {
		return
	}
	s.park()
	if p := s.findParked(upscaling); p != nil {
		s.openRun = s.unpark(p)
	}
}

// Switch turns from a run of super-resolution to one of any other sort, or back.
// If there has been none of that sort, it starts to prepare one on the embedded data.
func (s *Session) Switch() {
	switch p := s.findParked(!s.Upscaling()); {
	case p != nil:
		s.turnTo(p.Upscaling())
		s.activate(p.playing)
	case s.Upscaling():
		s.Load(data.Source{Data: "mnist"})
	default:
		s.LoadPhotographs("")
	}
}

// openRuns lists the current run and the parked ones.
func (s *Session) openRuns() []*openRun {
	runs := []*openRun{&s.openRun}
	for _, p := range s.parked {
		runs = append(runs, &p.openRun)
	}
	return slices.DeleteFunc(runs, func(o *openRun) bool { return o.frame == nil })
}

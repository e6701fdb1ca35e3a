package session

import (
	"kronoscope/model"
	"kronoscope/model/train"
)

// NextStep looks ahead to what [Session.Step] would do, on a copy of the run. It gives the
// step's trace, and the run as it would then be. Call what it returns in the background.
func (s *Session) NextStep() func() (*model.Trace, *train.Run, error) {
	d, from := s.data, s.Run()
	if s.Rewound() {
		from = s.Whole().Rewound(from)
	}
	extension := s.extension()
	return func() (*model.Trace, *train.Run, error) {
		if d == nil {
			return nil, nil, ErrNoData
		}
		t, err := train.Resume(d, from, train.Options{Threads: 1, NoCurve: true})
		if err != nil {
			return nil, nil, err
		}
		defer t.Close()
		trace := t.TraceStep()
		if trace == nil { // the run has finished
			err = t.Set(extension.Name, extension.Value)
			trace = t.TraceStep()
		}
		return trace, t.Snapshot(), err
	}
}

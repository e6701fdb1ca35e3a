package generate

import (
	"context"
	"time"

	"kronoscope/ui/internal/host"
)

// A sampler has the chains worked on in the background, one turn at a time. Work starts
// only in update, so it stops when the tab is hidden.
type sampler struct {
	host host.Host
	controlState
	running bool

	start start // at the next turn

	serial  int // of the run that the chains belong to
	chains  *chains
	state   *state // nil until the first turn is over
	failure error  // of the last turn

	cancel context.CancelFunc // of the turn in hand
	ended  bool               // a turn ended in this frame
	rested time.Time
	cost   time.Duration // of a turn, lately
}

func newSampler(h host.Host) *sampler {
	return &sampler{host: h, controlState: controlState{temperature: 1, class: eachInTurn}, running: true}
}

func (s *sampler) restart(from start) {
	s.start = from
	if from == byAnnealing {
		s.running = true
	}
}

// forget drops the chains, so that new ones start.
func (s *sampler) forget() {
	if s.cancel != nil {
		s.cancel()
	}
	s.chains, s.state, s.failure, s.cancel, s.rested = nil, nil, nil, nil, time.Time{}
	s.start, s.running = goOn, true
}

// update starts a turn if one is needed and due. Call it every frame.
func (s *sampler) update() {
	session := s.host.Session()
	subject := session.Subject()
	if generates := subject.Run.Shape().Generates(); session.Serial() != s.serial || !generates {
		s.serial = session.Serial()
		s.forget()
		if !generates {
			return
		}
	}
	asked := s.start != goOn || s.state != nil && s.state.controlState != s.controlState
	// In a paused run, chains that have annealed leave the background idle for a frame, which lets a screenshot be taken.
	resting := s.host.Kit().Now.Before(s.rested) || s.ended && s.state != nil && !s.state.annealing && !session.Frame().Playing
	s.ended = false
	if s.cancel != nil || s.failure != nil || !asked && (!s.running || resting) {
		return
	}
	s.begin(turn{
		controlState: s.controlState, run: subject.Run, parts: subject.Parts, training: session.Frame().Playing,
		start: s.start, running: s.running,
	})
	s.start = goOn
}

func (s *sampler) begin(t turn) {
	// The chains take about a third of one core at most.
	const timePerWork = 3
	// A start stays on show for long enough to be seen.
	const timeAtStart = 400 * time.Millisecond
	if s.chains == nil {
		s.chains = &chains{}
	}
	c, now := s.chains, s.host.Kit().Now
	s.cancel = s.host.Jobs().StartJob(func(ctx context.Context) func() {
		began := time.Now()
		state, err := c.take(ctx, t)
		cost := time.Since(began)
		return func() {
			if c != s.chains {
				return
			}
			s.cost = min(cost, s.cost*5/4+time.Millisecond) // rises slowly, since one slow turn has usually just waited for a core
			pause := timePerWork * s.cost
			if t.start != goOn {
				pause = max(pause, timeAtStart)
			}
			s.state, s.failure, s.cancel, s.ended, s.rested = state, err, nil, true, now.Add(pause)
		}
	})
}

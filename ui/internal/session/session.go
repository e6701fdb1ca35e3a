// Package session is the state that the window's parts share: the data, the
// live run, the snapshot on show, and work in the background. It knows nothing
// of Fyne.
//
// A Session belongs to one goroutine, which calls [Session.Tick] every frame
// and then reads what it needs. Nothing here calls that goroutine at any other
// time, and nothing but [Session.Close] makes it wait for long.
package session

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"sync"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot/runplot"
)

// DefaultPace is how long a run takes unless the user says otherwise.
const DefaultPace = 20 * time.Second

// A Session has one run at a time. Give it the first with [Session.Adopt].
type Session struct {
	// Report is told of failures and warnings from the background, during Tick.
	Report func(error)

	threads int
	trainer train.Options
	folder  string
	pace    time.Duration

	current
	runs  int // the serial of the current one
	begun int // how many there have been
	aside aside
	shown *train.Run
	own   *waiting // nil unless a lesson has the window

	rebuilding rebuilding

	figures
	inspection
	subject runplot.Input

	task    *Task
	work    sync.WaitGroup
	working int // pieces of work whose results Tick has yet to apply
	mu      sync.Mutex
	results []func()
	ctx     context.Context // ends with the session
	end     context.CancelFunc
}

// current is a run with what belongs to it.
type current struct {
	data   *data.Dataset // nil, with parts and live, if it could not be found
	parts  *train.Parts
	live   *train.Live
	frame  *train.Frame
	stored stored
	until  float64 // the epoch at which a lesson pauses it, if one does
	// ahead is the run as far as it once got, with the moments on the way, while live repeats it.
	ahead   *train.Frame
	lineage *runplot.Lineage
	caveat  error // to report when it becomes current
}

// New makes a session that works on so many threads, and keeps its runs in
// folder ("" for nowhere). With 0 threads it uses every core, but the live run
// leaves one to the window.
func New(threads int, folder string) *Session {
	s := &Session{Report: func(error) {}, threads: threads, folder: folder, pace: DefaultPace}
	if s.trainer.Threads = threads; threads == 0 {
		s.threads = runtime.GOMAXPROCS(0)
		s.trainer.Threads = max(1, s.threads-1)
	}
	s.ctx, s.end = context.WithCancel(context.Background())
	return s
}

// Tick takes in what the trainer and the background have produced.
func (s *Session) Tick() {
	s.applyResults()
	if s.live != nil {
		s.frame = s.live.Latest()
		s.catchUp()
	}
	s.subject = s.measure()
	s.inspect(&s.subject)
}

// Frame is the live run as of the last tick.
func (s *Session) Frame() *train.Frame { return s.frame }

// Run is the snapshot on show: the live one, unless [Session.Rewind] chose another.
func (s *Session) Run() *train.Run {
	if s.shown != nil {
		return s.shown
	}
	return s.frame.Run
}

// Subject is the snapshot on show, with what has been measured of it.
func (s *Session) Subject() runplot.Input { return s.subject }

// Data is the run's data, or nil if it was opened without.
func (s *Session) Data() *data.Dataset { return s.data }

// Serial tells the session's runs apart. It changes when the run is replaced.
func (s *Session) Serial() int { return s.runs }

// Threads is how many threads work may use.
func (s *Session) Threads() int { return s.threads }

// ErrNoData refuses to train a run that was opened without its data.
var ErrNoData = errors.New("this run was opened without its data, so it cannot be trained")

// steer sends a command to the trainer, which first goes to the snapshot on show.
func (s *Session) steer(command func(*train.Live) error) error {
	if s.live == nil {
		return ErrNoData
	}
	if err := s.repeat(); err != nil {
		return err
	}
	s.shown, s.rebuilding.arrive = nil, nil
	return command(s.live)
}

// Play trains. A run that has finished is trained further.
func (s *Session) Play() error {
	return s.steer(func(l *train.Live) error {
		defer l.Play()
		return s.extendIfFinished()
	})
}

// Step pauses, and learns from one batch.
func (s *Session) Step() error {
	return s.steer(func(l *train.Live) error {
		defer l.Step()
		return s.extendIfFinished()
	})
}

// Pause stops training.
func (s *Session) Pause() {
	if s.live != nil {
		s.live.Pause()
	}
}

// Further lengthens the run by as many epochs as it began with, and plays.
func (s *Session) Further() error {
	if err := s.Set(s.extension()); err != nil {
		return err
	}
	s.live.Play()
	return nil
}

// Finished reports whether the run on show has reached its last epoch.
func (s *Session) Finished() bool { return s.Run().Status == train.Finished && !s.Rewound() }

func (s *Session) extendIfFinished() error {
	if !s.Finished() {
		return nil
	}
	return s.Set(s.extension())
}

func (s *Session) extension() train.Choice {
	r := s.Run()
	return train.Choice{Name: "epochs", Value: strconv.Itoa(r.Settings.Epochs + max(1, r.Start.Epochs))}
}

// Set changes settings. Live ones keep what was learned; any other starts a new run.
// A run that is rewound is left as it is, and a branch of it takes the change.
func (s *Session) Set(choices ...train.Choice) error {
	for _, c := range choices {
		setting, err := train.Lookup(c.Name)
		if err != nil {
			return err
		}
		if !setting.Live {
			return s.Restart(choices...)
		}
	}
	if s.live != nil && s.Rewound() {
		return s.branch(choices)
	}
	return s.steer(func(l *train.Live) error {
		for _, c := range choices {
			if err := l.Set(c.Name, c.Value); err != nil {
				return err
			}
		}
		return nil
	})
}

// Glance takes in a change that was just set, if the trainer makes it within a
// few milliseconds. It then shows in the repaint that is due anyway, a frame sooner.
func (s *Session) Glance() {
	const patience = 10 * time.Millisecond
	for began := time.Now(); s.live != nil && time.Since(began) < patience; time.Sleep(patience / 50) {
		if latest := s.live.Latest(); latest.Run.Settings != s.frame.Run.Settings {
			s.frame = latest
			return
		}
	}
}

// Pace is about how long a whole run takes; 0 is full speed.
func (s *Session) Pace() time.Duration { return s.pace }

// SetPace sets the pace of this run and of later ones.
func (s *Session) SetPace(whole time.Duration) {
	if s.pace = whole; s.live != nil {
		s.live.SetPace(whole)
	}
}

// Close stops all work and keeps the run. It returns the file that holds the
// run, or "" if there was nothing to keep.
func (s *Session) Close() (path string, err error) {
	s.Uncue()
	s.end()
	s.work.Wait()
	s.Report = func(late error) { err = errors.Join(err, late) }
	s.applyResults()
	path, failure := keep(s.folder, s.stop(), s.stored)
	return path, errors.Join(err, failure, s.keepAside())
}

// stop ends the trainer, and gives the run as far as it has got.
func (c current) stop() *train.Run {
	if c.live != nil {
		return c.furthest(c.live.Close())
	}
	return c.frame.Run
}

// Package session holds the window's runs and their timeline: the data, the live
// run, and the snapshot on show with its figures. It knows nothing of Fyne.
//
// A Session belongs to one goroutine, which calls [Session.Tick] every frame
// and then reads what it needs. Nothing here calls that goroutine at any other
// time, and nothing but [Session.Close] makes it wait for long.
//
// A click can change the run between two ticks. Whenever they are called, the methods
// all speak of the same run and snapshot, and [Session.Subject] gives those as one value.
package session

import (
	"errors"
	"runtime"
	"time"

	"kronoscope/model/advice"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/plot"
)

// DefaultPace is how long a run takes unless the user says otherwise.
const DefaultPace = 20 * time.Second

// A Session shows one run at a time. Give it the first with [Session.Adopt].
type Session struct {
	// Jobs does the session's work in the background, and reports its failures.
	Jobs *jobs.Queue
	// Metrics are the slow measurements of the snapshot on show.
	Metrics Metrics

	trainer train.Options
	folder  string
	pace    time.Duration

	openRun
	begun         int // how many runs there have been
	parked        []*parkedRun
	lesson        *beforeLesson // nil unless a lesson has the window
	keepUntouched bool          // see [Session.KeepUntouched]

	coming comingRun

	checkpoints    checkpointing
	fault          error // the trainer's, as last reported
	rebuilding     rebuilding
	past           past
	likelihoodWork likelihoodWork
	subject        plot.Input
	subjectSerial  int // of the run that the subject was made for
}

// New makes a session that works on so many threads, and keeps its runs in
// folder ("" for nowhere). With 0 threads it uses every core, but the live run
// leaves one to the window.
func New(threads int, folder string) *Session {
	s := &Session{trainer: train.Options{Threads: threads}, folder: folder, pace: DefaultPace}
	if threads == 0 {
		threads = runtime.GOMAXPROCS(0)
		s.trainer.Threads = max(1, threads-1)
	}
	s.checkpoints.leaving = map[int]bool{}
	s.Jobs = jobs.New(threads)
	s.Jobs.Training = func() bool { return s.frame.Playing }
	s.Metrics = Metrics{jobs: s.Jobs, run: &s.openRun}
	return s
}

// Tick takes in what the trainer and the background have produced.
func (s *Session) Tick() {
	s.Jobs.Tick()
	if s.live != nil {
		s.frame = s.live.Latest()
		s.catchUp()
	}
	if fault := s.frame.Fault; fault != nil && !errors.Is(fault, s.fault) {
		s.fault = fault
		s.Jobs.Report(&jobs.Panic{Text: fault.Error()})
	}
	s.checkpoint(time.Now())
	s.makeSubject()
	s.likelihoodWork.stopUnlessAsked()
}

// Subject is the snapshot on show, with its images and what has been measured of it.
func (s *Session) Subject() plot.Input {
	if s.subjectSerial != s.serial || s.subject.Run != s.Run() {
		s.makeSubject()
	}
	return s.subject
}

func (s *Session) makeSubject() {
	s.subject, s.subjectSerial = s.Metrics.measure(), s.serial
	s.Metrics.inspect(&s.subject)
	s.takeLikelihood()
}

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
	s.shown, s.rebuilding.arrive, s.stored.untouched = nil, nil, false
	return command(s.live)
}

// Play trains. A run that has finished is trained further.
func (s *Session) Play() error {
	return s.steer(func(l *train.Live) error {
		defer l.Play()
		return s.extendIfFinished()
	})
}

// PlayUnasked plays the run that the window opens with, and marks it as one that the user has only watched.
func (s *Session) PlayUnasked() error {
	err := s.Play()
	s.stored.untouched = true
	return err
}

// Step pauses, and learns from one batch.
func (s *Session) Step() error {
	return s.steer(func(l *train.Live) error {
		defer l.Step()
		return s.extendIfFinished()
	})
}

// Further lengthens the run by as many epochs as it began with, and plays.
func (s *Session) Further() error {
	if err := s.Set(s.extension()); err != nil {
		return err
	}
	s.live.Play()
	return nil
}

func (s *Session) extendIfFinished() error {
	if !s.Finished() {
		return nil
	}
	return s.Set(s.extension())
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

// Pace is about how long a whole run takes; 0 is full speed.
func (s *Session) Pace() time.Duration { return s.pace }

// SetPace sets the pace of this run and of later ones.
func (s *Session) SetPace(whole time.Duration) {
	s.pace = whole
	if s.live != nil {
		s.live.SetPace(whole)
	}
}

// Close stops all work and keeps the runs. It returns the file that holds the
// current one, or "" if there was nothing to keep.
func (s *Session) Close() (string, error) {
	s.EndLesson()
	if s.live != nil {
		s.live.Pause()
		defer time.AfterFunc(stepPatience, s.live.Interrupt).Stop() // a save may be waiting for it
	}
	late := s.Jobs.Close()
	path, failure := s.keepAtClose(&s.openRun)
	err := errors.Join(late, failure)
	for _, p := range s.parked {
		_, failure := s.keepAtClose(&p.openRun)
		err = errors.Join(err, failure)
	}
	if c := s.checkpoints.folder; c != nil {
		c.Close(err == nil)
		s.checkpoints.folder = nil
	}
	return path, err
}

// Remedy does what the advice proposes, and plays.
func (s *Session) Remedy(a advice.Advice) error {
	if a.Hurried {
		s.SetPace(0)
	}
	if a.Afresh {
		return s.Restart(a.Remedy...)
	}
	if err := s.Set(a.Remedy...); err != nil {
		return err
	}
	s.live.Play()
	return nil
}

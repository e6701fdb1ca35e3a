package lesson

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/session"
)

// A Runner gives lessons on a session, and belongs to that session's goroutine.
//
// A step always begins from the state that the lesson's text leads to, whatever
// the user has done meanwhile and in whatever order the steps are visited.
type Runner struct {
	// Hurry trains at full speed, whatever the lesson's pace.
	Hurry bool

	session *session.Session
	pages   *Pages

	lesson *Lesson
	index  int
	ends   map[int]*train.Run // where steps paused, as far as that is known
	source data.Source        // of data, which is kept from step to step
	data   *data.Dataset

	begun   *train.Run // the step's run as it began; nil until then
	serial  int        // of that run in the session
	checked bool
	broken  error
}

// NewRunner makes a runner that is giving no lesson yet.
func NewRunner(s *session.Session, p *Pages) *Runner { return &Runner{session: s, pages: p} }

// Lesson is the one being given, or nil.
func (r *Runner) Lesson() *Lesson { return r.lesson }

// Index is that of the current step.
func (r *Runner) Index() int { return r.index }

// Step is the current step, or nil if no lesson is being given.
func (r *Runner) Step() *Step {
	if r.lesson == nil {
		return nil
	}
	return &r.lesson.Steps[r.index]
}

// Hides reports whether the current step hides a control.
func (r *Runner) Hides(control string) bool {
	return r.lesson != nil && slices.Contains(r.Step().Hidden, control)
}

// Begin starts a lesson. The user's own run is kept, and set aside until [Runner.End].
func (r *Runner) Begin(l *Lesson) {
	r.lesson, r.ends = l, map[int]*train.Run{}
	r.Go(0)
}

// End leaves the lesson, and brings the user's own run back.
func (r *Runner) End() {
	if task := r.session.Jobs.Task(); task != nil && r.begun == nil && r.lesson != nil {
		task.Cancel()
	}
	r.lesson, r.ends, r.begun, r.data = nil, nil, nil, nil
	r.session.EndLesson()
}

// Go begins a step, or begins it again. There being no such step, it does nothing.
func (r *Runner) Go(index int) {
	if r.lesson == nil || index < 0 || index >= len(r.lesson.Steps) {
		return
	}
	r.index, r.begun, r.checked, r.broken = index, nil, false, nil
	l, step, ends, d := r.lesson, r.Step(), maps.Clone(r.ends), r.data
	if step.Data != r.source {
		d = nil
	}
	options := train.Options{Threads: r.session.Jobs.Threads()}
	r.session.Jobs.StartTask("Setting up the step", func(ctx context.Context, progress data.Progress) (apply func(), err error) {
		if d == nil {
			d, err = data.Open(ctx, step.Data, progress)
			if err != nil {
				return nil, &Error{l.File, step.Line, err}
			}
		}
		run, err := l.runAtStart(ctx, index, d, ends, options)
		return func() {
			if ctx.Err() == nil {
				r.ends, r.source, r.data = ends, step.Data, d
				r.handOver(run)
			}
		}, err
	})
}

// runAtStart gives the run as a step begins. It trains through any steps before
// it whose ends are not known, and adds those.
func (l *Lesson) runAtStart(ctx context.Context, index int, d *data.Dataset, ends map[int]*train.Run, o train.Options) (*train.Run, error) {
	first := index
	for !l.Steps[first].Fresh && ends[first-1] == nil {
		first--
	}
	for i := first; ; i++ {
		run, err := l.Steps[i].play(ctx, d, ends[i-1], o, i < index)
		err = cmp.Or(ctx.Err(), err)
		if err != nil {
			return nil, &Error{l.File, l.Steps[i].Line, err}
		}
		if i == index {
			return run, nil
		}
		ends[i] = run
	}
}

// play begins the step where the one before it ended, and takes it to its own end if asked.
func (s *Step) play(ctx context.Context, d *data.Dataset, before *train.Run, o train.Options, toEnd bool) (*train.Run, error) {
	t, err := s.trainer(d, before, o)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	for _, c := range s.Changes {
		if err := t.Set(c.Name, c.Value); err != nil {
			return nil, err
		}
	}
	run := t.Snapshot()
	if s.Until > float64(run.Settings.Epochs) {
		return nil, fmt.Errorf("this step trains until epoch %v, and its run has epochs=%d", s.Until, run.Settings.Epochs)
	}
	if !toEnd || s.Until <= run.Epoch() {
		return run, nil
	}
	err = t.StopAt(s.Until)
	return t.Train(ctx, nil), err
}

func (s *Step) trainer(d *data.Dataset, before *train.Run, o train.Options) (*train.Trainer, error) {
	if !s.Fresh {
		return train.Resume(d, before, o)
	}
	settings, err := train.Resolve(d, s.Start...)
	if err != nil {
		return nil, err
	}
	return train.New(d, settings, o)
}

func (r *Runner) handOver(run *train.Run) {
	s, step := r.session, r.Step()
	if err := s.PlayLesson(run, r.data, step.Until, r.pace(run)); err != nil {
		s.Jobs.Report(err)
		return
	}
	r.begun, r.serial = run, s.Serial()
	r.pages.TryIt.Fit(run.Model.Shape(), run.Settings.Split(r.data).HeldOut())
	step.setUp(&r.pages.TryIt)
	step.Explaining.setUp(&r.pages.Explain)
}

// pace turns the time that the step should take into that of a whole run, over which progress goes as the square of time.
func (r *Runner) pace(run *train.Run) time.Duration {
	step := r.Step()
	share := (math.Sqrt(step.Until) - math.Sqrt(run.Epoch())) / math.Sqrt(float64(run.Settings.Epochs))
	switch {
	case r.Hurry:
		return 0
	case !(share > 0):
		return session.DefaultPace
	}
	return time.Duration(float64(step.Pace) / share).Round(time.Second)
}

// Begun reports whether the step has been set up.
func (r *Runner) Begun() bool { return r.begun != nil }

// Strayed reports whether the user has taken the run off the lesson's path.
func (r *Runner) Strayed() bool {
	if r.begun == nil {
		return false
	}
	run := r.session.Whole()
	end := max(r.begun.Seen, r.target()+int64(run.Settings.Batch)-1)
	return r.session.Serial() != r.serial || len(run.Changes) != len(r.begun.Changes) || run.Seen > end
}

// target is how many images the run will have seen when the step pauses, to within a batch.
func (r *Runner) target() int64 {
	return int64(math.Round(r.Step().Until * float64(r.begun.Data.Train)))
}

// Tick notices the end of a step, and checks its expectations. Call it after the session's own.
func (r *Runner) Tick() {
	if r.begun == nil || r.checked || r.Strayed() {
		return
	}
	s, step := r.session, r.Step()
	run := s.Frame().Run
	failed := run.Trouble != nil && run.Trouble != r.begun.Trouble
	if s.Frame().Playing || run.Seen < r.target() && !failed {
		return
	}
	r.ends[r.index] = run
	if s.Run() != run || r.pages.TryIt.Restoring() || slices.ContainsFunc(step.Expectations, func(e Expectation) bool {
		return !e.ready(r.observe())
	}) {
		return
	}
	r.checked = true
	for _, e := range step.Expectations {
		failed = failed && e.Left.Figure != diverged
		if err := e.check(r.observe()); err != nil {
			r.broken = errors.Join(r.broken, &Error{r.lesson.File, e.Line, err})
		}
	}
	if failed {
		r.broken = errors.Join(r.broken, &Error{r.lesson.File, step.Line, errors.New("the run diverged, which this step does not expect")})
	}
}

func (r *Runner) observe() observed { return observed{r.session.Subject(), r.pages, r.session} }

// Outcome reports whether the step has run to its end, and if so which of its expectations failed.
func (r *Runner) Outcome() (over bool, broken error) { return r.checked, r.broken }

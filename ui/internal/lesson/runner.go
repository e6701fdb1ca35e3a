package lesson

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/playground"
	"kronoscope/ui/internal/session"
)

// A Runner gives lessons on a session, and belongs to that session's goroutine.
//
// A step always begins from the state that the lesson's text leads to, whatever
// the user has done meanwhile and in whatever order the steps are visited.
type Runner struct {
	// Hurry trains at full speed, whatever the lesson's pace.
	Hurry bool
	// Seed, unless it is 0, is that of every run that does not state its own.
	Seed uint64

	session *session.Session
	pages   *Pages

	lesson   *Lesson
	index    int
	progress *progress

	begun   *train.Run // the step's run as it began; nil until then
	serial  int        // of that run in the session
	checked bool
	broken  error

	replayed jobs.Measurement[*Step, *playground.Machines] // see [Runner.secondLook]
	meddled  bool

	ownSeed    uint64 // for exercises
	attempting attempting
	work       map[string]map[int]Attempt // by the text of each exercise
}

// NewRunner makes a runner that is giving no lesson yet.
func NewRunner(s *session.Session, p *Pages) *Runner {
	return &Runner{session: s, pages: p, progress: new(progress), ownSeed: drawSeed(), work: map[string]map[int]Attempt{}}
}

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
	seed := r.Seed
	if l.Goals() != nil {
		seed = cmp.Or(seed, r.ownSeed)
	}
	r.lesson, r.progress = l, newProgress(l, seed, r.session.Jobs.Threads())
	if r.Work() == nil {
		r.work[string(l.Text)] = map[int]Attempt{}
	}
	r.Go(0)
}

// End leaves the lesson, and brings the user's own run back.
func (r *Runner) End() {
	if task := r.session.Jobs.Task(); task != nil && r.begun == nil && r.lesson != nil {
		task.Cancel()
	}
	r.lesson, r.progress = nil, new(progress)
	r.leaveStep()
	r.session.EndLesson()
}

// Go begins a step, or begins it again. There being no such step, it does nothing.
func (r *Runner) Go(index int) {
	if r.lesson == nil || index < 0 || index >= len(r.lesson.Steps) {
		return
	}
	r.leaveStep()
	r.index = index
	l, next := r.lesson, r.progress.clone()
	r.session.Jobs.StartTask("Setting up the step", func(ctx context.Context, report data.Progress) (apply func(), err error) {
		var judge *Judge
		run, err := next.prepare(ctx, index, report)
		if err == nil && l.Steps[index].Goal != nil {
			judge, err = l.NewJudge(index, next.dataOf(index))
		}
		return func() {
			if ctx.Err() == nil {
				r.progress = next
				r.handOver(run, judge)
			}
		}, err
	})
}

func (r *Runner) leaveStep() {
	r.attempting.verdict.Cancel()
	r.replayed.Cancel()
	r.begun, r.checked, r.broken, r.meddled = nil, false, nil, false
	r.attempting, r.replayed = attempting{}, jobs.Measurement[*Step, *playground.Machines]{}
}

func (r *Runner) handOver(run *train.Run, judge *Judge) {
	s, step, d := r.session, r.Step(), r.progress.dataOf(r.index)
	if err := s.PlayLesson(run, d, step.Until, r.pace(run)); err != nil {
		s.Jobs.Report(err)
		return
	}
	r.begun, r.serial, r.attempting.judge = run, s.Serial(), judge
	r.pages.TryIt.Fit(run.Model.Shape(), run.Settings.Split(d).HeldOut())
	step.setUp(&r.pages.TryIt)
	step.Explaining.setUp(&r.pages.Explain)
	r.pages.Playground.Seed, r.pages.Playground.Hurry = r.progress.seed, r.Hurry
	r.pages.Playground.Begin(step.Script)
}

// pace turns the time that the step should take into that of a whole run, over which progress goes as the square of time.
func (r *Runner) pace(run *train.Run) time.Duration {
	step := r.Step()
	share := (math.Sqrt(step.Until) - math.Sqrt(run.Epoch())) / math.Sqrt(float64(run.Settings.Epochs))
	switch {
	case r.Hurry:
		return 0
	case !(share > 0) && step.Goal != nil: // the student will play the whole run
		return step.Pace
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
	return r.meddled || r.session.Serial() != r.serial || len(run.Changes) != len(r.begun.Changes) || run.Seen > end
}

// target is how many images the run will have seen when the step pauses, to within a batch.
func (r *Runner) target() int64 {
	return int64(math.Round(r.Step().Until * float64(r.begun.Data.Train)))
}

// Tick notices the end of a step, and checks its expectations and its goal. Call it after the session's own.
func (r *Runner) Tick() {
	r.judge()
	if r.begun == nil || r.checked || r.Strayed() {
		return
	}
	s, step := r.session, r.Step()
	run := s.Frame().Run
	failed := run.Trouble != nil && run.Trouble != r.begun.Trouble
	if s.Frame().Playing || run.Seen < r.target() && !failed {
		return
	}
	r.progress.ends[r.index] = run
	now := r.observe()
	behind := func(c Comparison) bool { return !c.Left.ready(now) || !c.Right.ready(now) }
	if s.Run() != run || r.pages.TryIt.Restoring() || !r.pages.Playground.Settled() || slices.ContainsFunc(step.Expectations, behind) {
		return
	}
	broken := r.check(now)
	if broken != nil && step.Machine != "" && !r.secondLook() {
		return
	}
	if failed && !slices.ContainsFunc(step.Expectations, func(c Comparison) bool { return c.Left.Figure == diverged }) {
		broken = errors.Join(broken, r.lesson.fault(r.index, errors.New("the run diverged, which this step does not expect")))
	}
	r.checked, r.broken = true, broken
}

// check says which of the step's expectations are broken.
func (r *Runner) check(s observed) (broken error) {
	for _, e := range r.Step().Expectations {
		if err := e.check(s); err != nil {
			broken = errors.Join(broken, &Error{r.lesson.File, e.Line, err})
		}
	}
	return broken
}

func (r *Runner) observe() observed {
	return observed{r.session.Subject(), r.pages, r.session, r.progress.figures, &r.pages.Playground}
}

// Outcome reports whether the step has run to its end, and if so which of its expectations failed.
func (r *Runner) Outcome() (over bool, broken error) { return r.checked, r.broken }

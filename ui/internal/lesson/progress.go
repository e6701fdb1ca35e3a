package lesson

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/playground"
)

// progress is what has been worked out of a lesson so far. With it, a step need not train through those before it.
type progress struct {
	lesson  *Lesson
	seed    uint64 // of runs that do not state theirs; 0 leaves the default
	options train.Options

	data     map[data.Source]*data.Dataset
	ends     map[int]*train.Run           // where steps paused
	figures  map[Operand]float64          // of named runs
	machines map[int]*playground.Machines // as named steps left them
}

func newProgress(l *Lesson, seed uint64, threads int) *progress {
	return &progress{
		lesson: l, seed: seed, options: train.Options{Threads: threads}, data: map[data.Source]*data.Dataset{},
		ends: map[int]*train.Run{}, figures: map[Operand]float64{}, machines: map[int]*playground.Machines{},
	}
}

// clone makes a copy for another goroutine to add to.
func (p *progress) clone() *progress {
	return &progress{p.lesson, p.seed, p.options, maps.Clone(p.data), maps.Clone(p.ends), maps.Clone(p.figures), maps.Clone(p.machines)}
}

// prepare gives the run as a step begins, and works out all that the step takes from earlier ones.
func (p *progress) prepare(ctx context.Context, index int, report data.Progress) (*train.Run, error) {
	step := &p.lesson.Steps[index]
	var err error
	if step.Beside.Kind == besideDensity {
		err = p.machineEnd(ctx, step.Beside.Of-1)
	} else if step.Beside.Kind != "" {
		_, err = p.end(ctx, step.Beside.Of-1, report)
	}
	for _, o := range step.operands() {
		if _, known := p.figures[o]; o.Of > 0 && !known && err == nil {
			err = p.measure(ctx, o, report)
		}
	}
	if err != nil {
		return nil, err
	}
	return p.play(ctx, index, false, report)
}

// measure works out a figure of an earlier step.
func (p *progress) measure(ctx context.Context, o Operand, report data.Progress) error {
	index := o.Of - 1
	if o.figure().machine != "" {
		return p.machineEnd(ctx, index)
	}
	run, err := p.end(ctx, index, report)
	if err != nil {
		return err
	}
	p.figures[o], err = o.figure().measure(ctx, trained{Run: run, parts: p.partsAfter(index), threads: p.options.Threads})
	return p.lesson.fault(index, err)
}

// partsAfter gives the images of a step whose end is known.
func (p *progress) partsAfter(index int) *train.Parts {
	return new(p.ends[index].Settings.Split(p.dataOf(index)))
}

func (p *progress) dataOf(index int) *data.Dataset { return p.data[p.lesson.Steps[index].Data] }

// end gives the run as a step leaves it.
func (p *progress) end(ctx context.Context, index int, report data.Progress) (*train.Run, error) {
	if p.ends[index] == nil {
		run, err := p.play(ctx, index, true, report)
		if err != nil {
			return nil, err
		}
		p.ends[index] = run
	}
	return p.ends[index], nil
}

// play begins a step where the one before it ended, and takes it to its own end if asked.
func (p *progress) play(ctx context.Context, index int, toEnd bool, report data.Progress) (*train.Run, error) {
	step := &p.lesson.Steps[index]
	var before *train.Run
	var err error
	if !step.Fresh {
		before, err = p.end(ctx, index-1, report)
	} else if step.Base > 0 {
		before, err = p.end(ctx, step.Base-1, report)
	}
	if err != nil {
		return nil, err
	}
	if p.dataOf(index) == nil {
		if p.data[step.Data], err = data.Open(ctx, step.Data, report); err != nil {
			return nil, p.lesson.fault(index, err)
		}
	}
	t, err := p.trainer(index, before)
	if err != nil {
		return nil, p.lesson.fault(index, err)
	}
	defer t.Close()
	run, err := step.steer(ctx, t, toEnd)
	return run, p.lesson.fault(index, cmp.Or(ctx.Err(), err))
}

// trainer goes on with the run before, or stands a layer on it, or begins afresh if that is nil.
func (p *progress) trainer(index int, before *train.Run) (*train.Trainer, error) {
	step, d := &p.lesson.Steps[index], p.dataOf(index)
	if !step.Fresh {
		return train.Resume(d, before, p.options)
	}
	choices := step.Start
	if p.seed != 0 {
		choices = slices.Concat([]train.Choice{train.Seed.To(strconv.FormatUint(p.seed, 10))}, choices)
	}
	var origin train.Origin
	if before != nil {
		var err error
		if origin, err = before.AsBase(); err != nil {
			return nil, err
		}
	}
	settings, err := origin.Resolve(d, choices...)
	if err != nil {
		return nil, err
	}
	return train.NewFrom(origin, d, settings, p.options)
}

// steer makes the step's changes, and trains to its end if asked.
func (s *Step) steer(ctx context.Context, t *train.Trainer, toEnd bool) (*train.Run, error) {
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
	err := t.StopAt(s.Until)
	return t.Train(ctx, nil), err
}

// fault places an error, unless it is nil, at a step's heading.
func (l *Lesson) fault(index int, err error) error {
	if err == nil {
		return nil
	}
	return &Error{l.File, l.Steps[index].Line, err}
}

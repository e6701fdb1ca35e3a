package session

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/superres"
	"kronoscope/model/train"
)

// Adopt makes r the current run, paused. d is its data, or nil. path is the
// file that it came from, or "".
func (s *Session) Adopt(r *train.Run, d *data.Dataset, path string) error {
	next, err := resume(r, d, path, s.trainer)
	if err == nil {
		s.replace(next, false)
	}
	return err
}

// Start begins a new run on d, with the defaults that suit it and the choices.
func (s *Session) Start(d *data.Dataset, choices ...train.Choice) error {
	return s.StartFrom(train.Origin{}, d, choices...)
}

// StartFrom is [Session.Start] for a run that builds on an origin.
func (s *Session) StartFrom(origin train.Origin, d *data.Dataset, choices ...train.Choice) error {
	settings, err := origin.Resolve(d, choices...)
	if err == nil {
		s.start(settings.Model, nil, func() (openRun, error) { return begin(origin, d, settings, s.trainer) })
	}
	return err
}

// start has a run of that model made in the background. It reports the warning, unless that is nil, once the run has begun.
func (s *Session) start(kind model.Kind, warning error, begin func() (openRun, error)) {
	s.prepare("Starting "+kind.Title(), true, func(context.Context, data.Progress) (openRun, error) {
		next, err := begin()
		next.warning = warning
		return next, err
	})
	s.coming.model = kind
}

// Restart begins a new run on the same data with the knobs as they stand,
// changed by the choices. A new model or preset brings its own defaults. The run keeps the layers that
// it stands on and, unless the model is another, the weights that it began with.
// While another run is being prepared, the choices are applied to that one.
func (s *Session) Restart(choices ...train.Choice) error {
	if s.Preparing() {
		s.coming.amend(choices)
		return nil
	}
	return s.restart(&s.openRun, choices, nil)
}

func (s *Session) restart(from *openRun, choices []train.Choice, warning error) error {
	afresh := slices.ContainsFunc(choices, func(c train.Choice) bool { return c.Is(train.Model, train.Preset) })
	var kept []train.Choice
	for _, setting := range train.Table() {
		if !afresh || !setting.Live {
			kept = append(kept, train.Choice{Name: setting.Name, Value: setting.Get(from.Run().Settings)})
		}
	}
	choices = append(kept, choices...)
	checked, err := from.Resolve(choices...)
	if err != nil {
		return err
	}
	r, d := from.Run(), from.data
	s.start(checked.Model, warning, func() (openRun, error) {
		origin, again := r.Origin(), r.Init != nil && checked.Model == r.Start.Model
		if !again {
			origin = origin.Base()
		}
		settings, err := origin.Resolve(d, choices...)
		switch {
		case err != nil:
			return openRun{}, err
		case again:
			return beginAgain(r, d, settings, s.trainer)
		}
		return begin(origin, d, settings, s.trainer)
	})
	return nil
}

// ShapeAs gives the shape that another kind of model would start at, on the run's data and split.
func (o *openRun) ShapeAs(kind model.Kind) (model.Shape, error) {
	if o.data == nil {
		return model.Shape{}, ErrNoData
	}
	own := o.Run().Settings
	return o.Run().Origin().Base().ResolveShape(o.data, train.Model.To(string(kind)), train.Seed.From(own), train.Holdout.From(own))
}

// Resolve is [train.Resolve] on the run's data, whatever seed and holdout the choices name. Those
// stay the run's, because another split may take seconds to whiten, and the window must not wait.
func (o *openRun) Resolve(choices ...train.Choice) (train.Settings, error) {
	if o.data == nil {
		return train.Settings{}, ErrNoData
	}
	own := o.Run().Settings
	return o.Run().Origin().Base().Resolve(o.data, append(slices.Clip(choices),
		train.Seed.From(own),
		train.Holdout.From(own),
	)...)
}

// Reseed restarts from the next seed.
func (s *Session) Reseed() error {
	return s.Restart(train.Seed.To(strconv.FormatUint(s.frame.Run.Settings.Seed+1, 10)))
}

// Load opens other data and trains the same kind of model on it, or MVGRBM
// where that kind cannot be.
func (s *Session) Load(src data.Source) {
	last := new(*s.frame.Run)
	last.Settings.Model = s.ChosenModel()
	s.prepare("Opening "+filepath.Base(src.Data), true, func(ctx context.Context, progress data.Progress) (openRun, error) {
		d, err := data.Open(ctx, src, progress)
		if err != nil {
			return openRun{}, err
		}
		settings, err := train.Resolve(d, KeepModel(last, d)...)
		if err != nil {
			settings, err = train.Resolve(d)
		}
		if err != nil {
			return openRun{}, err
		}
		next, err := begin(train.Origin{}, d, settings, s.trainer)
		next.warning = dataWarning(d)
		return next, err
	})
	s.coming.model = last.Settings.Model
}

// KeepModel chooses the last run's kind of model for other data. Whitened images
// need another than plain ones do, so between the two it leaves the choice to the defaults.
func KeepModel(last *train.Run, d *data.Dataset) []train.Choice {
	if last.Data.Source.Whiten != d.Source.Whiten {
		return nil
	}
	return []train.Choice{train.Model.From(last.Settings)}
}

// dataWarning says what could not be used of some data, if anything.
func dataWarning(d *data.Dataset) error {
	const most = 3
	if len(d.Warnings) == 0 {
		return nil
	}
	text := strings.Join(d.Warnings[:min(most, len(d.Warnings))], "; ")
	if more := len(d.Warnings) - most; more > 0 {
		text += fmt.Sprintf("; and %d more, which 'kronoscope inspect' lists", more)
	}
	return fmt.Errorf("opened %s, with warnings: %s", d.Name, text)
}

// Open makes the run in a file the current one, paused. If its data cannot be
// found it opens without, and that is reported.
func (s *Session) Open(path string) {
	atHand := s.data
	s.prepare("Opening "+filepath.Base(path), false, func(ctx context.Context, progress data.Progress) (openRun, error) {
		r, err := train.Open(path)
		if err != nil {
			return openRun{}, err
		}
		d, err := DataOf(ctx, r, progress, atHand)
		if err != nil {
			return openRun{frame: &train.Frame{Run: r}, stored: storedAs(path, r), warning: WithoutData(err)}, nil
		}
		return resume(r, d, path, s.trainer)
	})
}

// DataOf finds a run's data among what is at hand, where any may be nil, or else opens it.
func DataOf(ctx context.Context, r *train.Run, progress data.Progress, atHand ...*data.Dataset) (d *data.Dataset, err error) {
	for _, d := range atHand {
		if d != nil && r.Check(d) == nil {
			return d, nil
		}
	}
	if r.Data.Kind.Upscales() {
		d, err = superres.Patches(ctx, r.Data.Kind, r.Data.Source.Data, progress)
	} else {
		d, err = r.Data.Open(ctx, r.Data.Source, progress)
	}
	if err == nil {
		err = r.Check(d)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// WithoutData says why a run lacks its data.
func WithoutData(cause error) error {
	return fmt.Errorf("the run is open without its data, so it shows only filters, curves and samples: %w", cause)
}

func running(t *train.Trainer, d *data.Dataset) openRun {
	live := train.Start(t)
	frame := live.Latest()
	return openRun{data: d, parts: new(frame.Run.Settings.Split(d)), live: live, frame: frame}
}

// replace makes next the current run, and keeps the old one in the library. Every new run comes through here.
func (s *Session) replace(next openRun, play bool) {
	s.turnTo(next.Upscaling())
	if s.frame != nil {
		next.stored.untouched = next.stored.untouched || next.repeats(&s.openRun)
		s.retire(s.openRun)
	}
	s.openRun = next
	s.begun++
	s.serial = s.begun
	if next.warning != nil {
		s.Jobs.Report(next.warning)
	}
	s.activate(play)
}

// repeats reports whether this is a new run that starts just as the other did.
func (o *openRun) repeats(other *openRun) bool {
	r := o.frame.Run
	return r.Step == 0 && o.lineage == nil && o.data == other.data && r.Start == other.frame.Run.Start && r.Shape() == other.frame.Run.Shape()
}

// activate readies the run that has just become current, and plays it if asked.
func (s *Session) activate(play bool) {
	s.Metrics.reset()
	s.CancelPast()
	if s.live != nil {
		s.live.SetPace(s.pace)
		if play {
			s.live.Play()
		}
	}
}

func begin(origin train.Origin, d *data.Dataset, settings train.Settings, options train.Options) (openRun, error) {
	t, err := train.NewFrom(origin, d, settings, options)
	if err != nil {
		return openRun{}, err
	}
	return running(t, d), nil
}

func resume(r *train.Run, d *data.Dataset, path string, options train.Options) (openRun, error) {
	next := openRun{frame: &train.Frame{Run: r}}
	if d != nil {
		t, err := train.Resume(d, r, options)
		if err != nil {
			return openRun{}, err
		}
		next = running(t, d)
	}
	next.stored = storedAs(path, r)
	return next, nil
}

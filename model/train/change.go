package train

import (
	"cmp"
	"math"
	"slices"

	"kronoscope/data"
)

// with returns the settings after a live change, or says why it cannot be made.
func (r *Run) with(c Choice) (Settings, error) {
	s := r.Settings
	row, err := Lookup(c.Name)
	if err != nil {
		return s, err
	}
	if err := row.Set(&s, c.Value); err != nil {
		return s, err
	}
	switch {
	case s == r.Settings:
		return s, nil
	case !row.Live:
		return s, refuse("%s cannot change during a run, and this one has %s", c.Name, row.Get(r.Settings))
	case s.Epochs != r.Settings.Epochs && float64(s.Epochs) < r.Epoch():
		return s, refuse("epochs is the total, and must be at least %.0f, since the run is at epoch %.4g", math.Ceil(r.Epoch()), r.Epoch())
	}
	return s, s.checkModel(r.Data)
}

// memoryCheck refuses changes that would need too much memory. It holds what that depends on, beside the settings.
type memoryCheck struct {
	all     *data.Set
	threads int
}

// allows says why a change cannot be made to r, if so.
func (m memoryCheck) allows(r *Run, c Choice) error {
	s, err := r.with(c)
	if err != nil {
		return err
	}
	return checkMemory(m.all, r.Data, s, m.threads)
}

// Set changes a live setting now, as a knob does, and records the change.
func (t *Trainer) Set(name, value string) error {
	if err := t.memory.allows(&t.run, Choice{name, value}); err != nil {
		return err
	}
	if name == Epochs.Name {
		t.stopAt = -1
	}
	return t.change(Choice{name, value})
}

// Plan arranges for a change once the run has done so many epochs, which may be
// a fraction, and may be its last.
func (t *Trainer) Plan(epoch float64, name, value string) error {
	r := &t.run
	row, err := Lookup(name)
	if err != nil {
		return err
	}
	if !row.Live {
		return refuse("%s cannot change during a run", name)
	}
	then := *r // the run as the plan so far will have left it
	for _, c := range r.Planned {
		if c.Epoch <= epoch {
			then.Settings, _ = then.with(c.Choice)
		}
	}
	if !(epoch >= r.Epoch() && epoch <= float64(then.Settings.Epochs)) {
		return refuse("a change must come at an epoch from %.4g to %d, not at %v", r.Epoch(), then.Settings.Epochs, epoch)
	}
	then.Seen = int64(math.Round(epoch * float64(r.Data.Train)))
	if err := t.memory.allows(&then, Choice{name, value}); err != nil {
		return err
	}
	r.Planned = append(slices.Clone(r.Planned), Change{Choice: Choice{name, value}, Seen: then.Seen, Epoch: epoch})
	slices.SortStableFunc(r.Planned, func(a, b Change) int { return cmp.Compare(a.Seen, b.Seen) })
	t.applyPlanned()
	return nil
}

func (t *Trainer) applyPlanned() {
	for r := &t.run; len(r.Planned) > 0 && r.Planned[0].Seen <= r.Seen && r.Trouble == nil; {
		c := r.Planned[0]
		r.Planned = r.Planned[1:]
		// Plans were checked when made. One that later changes have made
		// impossible, such as an end that is already past, lapses.
		_ = t.change(c.Choice)
	}
	t.settle()
}

// change makes a change, with a point of the curve on each side if it moves the model.
func (t *Trainer) change(c Choice) error {
	s, err := t.run.with(c)
	if err != nil || s == t.run.Settings {
		t.settle()
		return err
	}
	moves := t.run.Data.shape(s) != t.run.Shape() || s.Noise != t.run.Settings.Noise
	if moves {
		t.record()
	}
	t.guard.beforeChange(t)
	t.run.Trouble = nil
	if err := t.apply(c); err != nil {
		return err
	}
	if moves {
		t.record()
	}
	t.settle()
	return nil
}

// apply puts a change into effect, and on the record.
func (t *Trainer) apply(c Choice) error {
	r := &t.run
	s, err := r.with(c)
	if err != nil {
		return err
	}
	if shape := r.Data.shape(s); shape != r.Shape() {
		if err := t.learner.Resize(shape, uint64(r.Step)); err != nil {
			return err
		}
		r.Result, r.Validation, t.curve.fresh = nil, nil, false
	}
	if s.Noise != r.Settings.Noise {
		t.learner.ScaleNoise(s.Noise / r.Settings.Noise)
		r.Result, r.Validation, t.curve.fresh = nil, nil, false
	}
	row, _ := Lookup(c.Name)
	r.Settings = s
	r.Changes = append(r.Changes, Change{row.From(s), r.Seen, r.Epoch(), r.Step})
	return nil
}

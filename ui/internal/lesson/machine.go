package lesson

// This file lets a step be about one of the small machines, which have runs of their own.

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/playground"
	"kronoscope/ui/internal/teach"
)

// decimalComma cannot separate two actions, since each begins with a letter.
var decimalComma = regexp.MustCompile(`(\d),(\d)`)

// machineDirective makes @memory, @hand or @plane. A step's second such line goes on from its first.
func machineDirective(name string) directive {
	return directive{name: name, bare: true, read: func(p *parser, rest string) (err error) {
		if p.step.Machine != "" && p.step.Machine != name {
			return fmt.Errorf("a step shows one small machine, and this one has @%s already", p.step.Machine)
		}
		p.actions += "," + decimalComma.ReplaceAllString(strings.NewReplacer(";", ",", "–", "-").Replace(rest), "$1.$2")
		p.step.Script, err = playground.Parse(name, p.actions)
		p.step.Machine, p.step.Tab = name, p.step.Script.Page
		if err != nil || p.trusted {
			return err
		}
		return p.step.Script.Try()
	}}
}

// machineFigures are named for their machines, as in plane-gain.
func machineFigures() (figures []figure) {
	for _, own := range playground.Figures {
		machine, _, _ := strings.Cut(own.Name, "-")
		f := figure{name: own.Name, machine: machine, write: writeSmall, of: func(s observed) float64 { return own.Of(s.machines) }}
		if own.Share && machine == "memory" { // which has no more than 60 patterns
			f.write = percent(0)
		} else if own.Share {
			f.write = percent(1)
		}
		if own.Measured {
			f.measure = func(_ context.Context, t trained) (float64, error) { return t.script.Measure(t.work, own.Name) }
		}
		figures = append(figures, f)
	}
	return figures
}

func writeSmall(v float64) string {
	if v == float64(int(v)) {
		return decimals(0)(v + 0) // which makes −0 plain
	}
	return decimals(2)(v)
}

// checkMachines refuses what a finished step asks of a small machine that it does not set up.
func (p *parser) checkMachines() error {
	s := &p.step
	machineOf := func(of int) string {
		if of == 0 {
			return s.Machine
		}
		return p.lesson.Steps[of-1].Machine
	}
	for _, o := range s.operands() {
		if m := o.figure().machine; m != "" && m != machineOf(o.Of) {
			return fmt.Errorf("%s is a figure of a step that has @%s, and this step takes it from another", o.Figure, m)
		}
	}
	ofRun := func(o Operand) bool { return o.Figure != "" && o.figure().machine == "" }
	if s.Machine != "" && slices.ContainsFunc(s.Goal, func(c Comparison) bool { return ofRun(c.Left) || ofRun(c.Right) }) {
		return fmt.Errorf("the goal of a step with @%[1]s is set in figures that begin with %[1]s-", s.Machine)
	}
	if s.Beside.Kind == besideDensity && (s.Machine != "plane" || machineOf(s.Beside.Of) != "plane") {
		return errors.New("@beside density needs @plane in both steps")
	}
	return nil
}

// spareImages gives a lesson that is all about small machines the least of data sets, since its run is never seen.
func spareImages(steps []Step) {
	if slices.ContainsFunc(steps, func(s Step) bool { return s.Machine == "" || s.Data.Data != "" }) {
		return
	}
	for i := range steps {
		steps[i].Data = teach.SmallData
	}
}

// playScript takes a machine of its own through a script, at full speed.
func playScript(ctx context.Context, script playground.Script, seed uint64) (_ *playground.Machines, err error) {
	m, queue := &playground.Machines{Seed: seed, Hurry: true}, jobs.New(1)
	queue.Report = func(failure error) { err = errors.Join(err, failure) }
	for m.Begin(script); !m.Settled() && ctx.Err() == nil && err == nil; time.Sleep(time.Millisecond) {
		m.Work(queue, time.Now())
		queue.Tick()
	}
	return m, errors.Join(err, queue.Close(), ctx.Err())
}

// machineEnd works out a step's machine as its script leaves it, with every figure. From then on only the window touches it.
func (p *progress) machineEnd(ctx context.Context, index int) error {
	if p.machines[index] != nil {
		return nil
	}
	step := &p.lesson.Steps[index]
	m, err := playScript(ctx, step.Script, p.seed)
	if err != nil {
		return p.lesson.fault(index, err)
	}
	for _, f := range machineFigures() {
		if f.machine == step.Machine {
			p.figures[Operand{Figure: f.name, Of: index + 1}] = f.of(observed{machines: m})
		}
	}
	p.machines[index] = m
	return nil
}

// secondLook tells why a small machine broke its step's expectations. If the script alone keeps them,
// the user has had a hand in it, which is no fault. It reports whether that is known yet.
func (r *Runner) secondLook() bool {
	step, seed := r.Step(), r.progress.seed
	r.replayed.Follow(r.session.Jobs, step, func(ctx context.Context, _ int) (*playground.Machines, error) {
		return playScript(ctx, step.Script, seed)
	})
	if !r.replayed.Has(step) {
		return false
	}
	untouched := r.observe()
	untouched.machines = r.replayed.Value
	r.meddled = r.check(untouched) == nil
	return true
}

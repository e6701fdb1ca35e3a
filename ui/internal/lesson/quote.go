package lesson

// This file lets a step's text quote figures, and refer to the runs of earlier steps.

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kronoscope/ui/internal/plot"
)

var quotation = regexp.MustCompile(`\{\{([^{}]*)\}\}`)

// quotes notes the figures that a line of text quotes. Before format 3, braces are plain text.
func (p *parser) quotes(line string) error {
	if p.lesson.Format < 3 {
		return nil
	}
	if strings.Contains(quotation.ReplaceAllString(line, ""), "{{") {
		return fmt.Errorf("close each {{ with }} on the same line, as in {{error}}: %q", line)
	}
	for _, match := range quotation.FindAllStringSubmatch(tidy(line), -1) {
		o, err := p.operand(strings.ToLower(match[1]))
		if err != nil {
			return err
		}
		if p.step.Quotes == nil {
			p.step.Quotes = map[string]Operand{}
		}
		p.step.Quotes[match[0]] = o
	}
	return nil
}

var runName = regexp.MustCompile(`^[\pL\d][\pL\d .×-]*$`)

func (p *parser) name(rest string) error {
	p.step.Name = tidy(rest)
	if !runName.MatchString(p.step.Name) {
		return fmt.Errorf("a run's name is made of letters, digits, spaces, dots and hyphens, and %q is not", rest)
	}
	if _, err := p.named(rest); err == nil {
		return fmt.Errorf("an earlier step has a run named %q already", rest)
	}
	return nil
}

// named counts from 1 to the earlier step that gave its run this name.
func (p *parser) named(name string) (int, error) {
	i := slices.IndexFunc(p.lesson.Steps, func(s Step) bool { return s.Name != "" && strings.EqualFold(s.Name, tidy(name)) })
	if i < 0 {
		return 0, fmt.Errorf("no earlier step has @name %s", tidy(name))
	}
	return i + 1, nil
}

// Beside asks for a picture of an earlier run next to the same picture of the run on show.
type Beside struct {
	Kind string // of figure; "" if the step has none
	Of   int    // as in [Operand]
}

// besideDensity is the plane's map. Every other kind is a figure of a run.
const besideDensity = "density"

func (p *parser) beside(rest string) (err error) {
	kind, run, ok := strings.Cut(strings.ToLower(tidy(rest)), " of ")
	if !ok {
		return fmt.Errorf(`@beside takes a picture and the name of a run, as in "filters of dense", not %q`, rest)
	}
	if err := among("picture", kind, append(plot.Names(), besideDensity)); err != nil {
		return err
	}
	p.step.Beside.Kind = kind
	p.step.Beside.Of, err = p.named(run)
	return err
}

// operands lists all that the step quotes, expects or sets as a goal.
func (s *Step) operands() (operands []Operand) {
	for _, o := range s.Quotes {
		operands = append(operands, o)
	}
	for _, c := range slices.Concat(s.Expectations, s.Goal) {
		operands = append(operands, c.Left, c.Right)
	}
	return operands
}

// Paragraphs are those of the current step, with the figures that they quote as they now stand.
func (r *Runner) Paragraphs() []string {
	step := r.Step()
	var values []string
	for written, o := range step.Quotes {
		text := "…"
		if r.Begun() {
			f := o.figure()
			value := f.of(r.observe())
			text = f.text(value)
			r.remember(o, value)
		}
		values = append(values, written, text)
	}
	paragraphs, quoted := slices.Clone(step.Paragraphs), strings.NewReplacer(values...)
	for i, p := range paragraphs {
		paragraphs[i] = quoted.Replace(p)
	}
	return paragraphs
}

// remember keeps a named run's figure as the reader saw it. An estimate that was made again would differ a little.
func (r *Runner) remember(o Operand, value float64) {
	atEnd := r.checked && !r.Strayed() && r.session.Run().Step == r.progress.ends[r.index].Step
	if o.Of == 0 && r.Step().Name != "" && r.Step().Machine == "" && atEnd && o.ready(r.observe()) {
		o.Of = r.index + 1
		r.progress.figures[o] = value
	}
}

package lesson

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"kronoscope/model/words"
)

// A Comparison is a claim about figures: what a step expects once it has paused, or a part of its goal.
type Comparison struct {
	Line        int
	Text        string
	Left, Right Operand
	Relation    string  // <, ≤, >, ≥ or =
	Within      float64 // for =
}

// An Operand is a figure's name, or else a number.
type Operand struct {
	Figure string
	// Of counts from 1 to the earlier step that named the figure's run. It is 0 for the run on show.
	Of     int
	Number float64
}

var (
	comparison = regexp.MustCompile(`^([^<>≤≥=]+)([<>≤≥=])([^<>≤≥=±]+)(?:±(.+))?$`)
	signs      = strings.NewReplacer("+/-", "±", "+-", "±", "<=", "≤", ">=", "≥")
)

func (p *parser) expect(rest string) error {
	c, err := p.comparison(rest)
	p.step.Expectations = append(p.step.Expectations, c)
	return err
}

func (p *parser) comparison(written string) (Comparison, error) {
	c := Comparison{Line: p.line, Text: tidy(written)}
	text := signs.Replace(strings.ToLower(c.Text))
	if text == diverged {
		text += "=1"
	}
	parts := comparison.FindStringSubmatch(text)
	if parts == nil || parts[4] != "" && parts[2] != "=" {
		return c, fmt.Errorf(`write a comparison as "error < 0.2", "error = limit ± 0.02" or "diverged", not %q`, written)
	}
	var left, right, within error
	c.Relation = parts[2]
	c.Left, left = p.operand(parts[1])
	c.Right, right = p.operand(parts[3])
	c.Within, within = number(cmp.Or(parts[4], "0"))
	return c, cmp.Or(left, right, within)
}

// operand reads a number, "error", or "error of NAME".
func (p *parser) operand(text string) (o Operand, err error) {
	text = tidy(text)
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		o.Number, err = number(text)
		return o, err
	}
	name, run, earlier := strings.Cut(text, " of ")
	o.Figure = strings.ReplaceAll(name, " ", "")
	f, err := findFigure(o.Figure)
	if err != nil || !earlier {
		return o, err
	}
	if o.Of, err = p.named(run); err != nil || f.machine != "" {
		return o, err
	}
	return o, checkMeasured(o.Figure, "be taken from an earlier run")
}

// checkMeasured refuses a figure that only the window can give.
func checkMeasured(name, use string) error {
	var measured []string
	for _, f := range allFigures {
		if f.measure == nil {
			continue
		}
		if f.name == name {
			return nil
		}
		measured = append(measured, f.name)
	}
	return fmt.Errorf("%s cannot %s, since the weights alone do not give it; these can: %s", name, use, strings.Join(measured, ", "))
}

func number(text string) (float64, error) {
	digits, percent := strings.CutSuffix(strings.ReplaceAll(text, " ", ""), "%")
	v, err := strconv.ParseFloat(numeral.Replace(digits), 64)
	if err != nil || thousands.MatchString(digits) {
		return 0, fmt.Errorf("%q is not a number such as 0.25, 95%% or 176400", text)
	}
	if percent {
		v /= 100
	}
	return v, nil
}

func (o Operand) figure() figure {
	f, err := findFigure(o.Figure)
	switch {
	case err != nil:
		f.of = func(observed) float64 { return o.Number }
	case o.Of > 0:
		f.of, f.ready = func(s observed) float64 { return s.earlier[o] }, nil
	}
	return f
}

// ready reports whether the operand is up to date.
func (o Operand) ready(s observed) bool {
	ready := o.figure().ready
	return ready == nil || ready(s)
}

// holds is false if either side is NaN.
func (c Comparison) holds(left, right float64) bool {
	switch c.Relation {
	case "<":
		return left < right
	case "≤":
		return left <= right
	case ">":
		return left > right
	case "≥":
		return left >= right
	}
	return math.Abs(left-right) <= c.Within
}

// check says how the observed figures break the comparison, if they do.
func (c Comparison) check(s observed) error {
	if c.holds(c.Left.figure().of(s), c.Right.figure().of(s)) {
		return nil
	}
	var found []string
	for _, o := range []Operand{c.Left, c.Right} {
		value := words.Number(o.figure().of(s), 4)
		if o.Of > 0 {
			found = append(found, "it was "+value)
		} else if o.Figure != "" {
			found = append(found, o.Figure+" is "+value)
		}
	}
	return fmt.Errorf("expected %s, but %s", c.Text, cmp.Or(strings.Join(found, " and "), "it is not so"))
}

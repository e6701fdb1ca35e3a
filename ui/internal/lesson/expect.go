package lesson

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/session"
	"kronoscope/ui/internal/teach"
)

// An Expectation is a claim about the figures on show once a step has paused.
type Expectation struct {
	Line        int
	Text        string
	Left, Right Operand
	Relation    string  // <, > or =
	Within      float64 // for =
}

// An Operand is a figure's name, or else a number.
type Operand struct {
	Figure string
	Number float64
}

// observed is what figures are read from.
type observed struct {
	plot.Input
	*Pages
	session *session.Session
}

func (s observed) point() train.Point {
	if len(s.Run.Curve) == 0 {
		return train.Point{Test: math.NaN()}
	}
	return s.Run.Curve[len(s.Run.Curve)-1]
}

// A figure is NaN where the run does not have it.
type figure struct {
	name string
	of   func(observed) float64
	// ready, if set, reports whether a figure that is measured in the background is in.
	ready func(observed) bool
}

func idle(s observed) bool { return !s.session.Jobs.Busy() }

const diverged = "diverged"

var figures = []figure{
	{name: "error", of: func(s observed) float64 { return s.point().Test }},
	{name: "train-error", of: func(s observed) float64 { return s.point().Train }},
	{name: "limit", ready: idle, of: func(s observed) float64 { return known(s.Limit) }},
	{name: "accuracy", ready: idle, of: func(s observed) float64 {
		if s.Score == nil {
			return math.NaN()
		}
		return s.Score.Accuracy()
	}},
	{name: "baseline", ready: idle, of: func(s observed) float64 { return known(s.Baseline) }},
	{name: "epoch", of: func(s observed) float64 { return s.Run.Epoch() }},
	{name: "weights", of: func(s observed) float64 { return float64(s.Run.Model.Shape().Weights()) }},
	{name: "parameters", of: func(s observed) float64 { return float64(s.Run.Model.Shape().Parameters()) }},
	{name: "multiplications", of: func(s observed) float64 { return float64(teach.Multiplications(s.Run.Shape())) }},
	{name: "capped", of: func(s observed) float64 { return s.point().Capped }},
	{name: "loop-gain", of: func(s observed) float64 { return s.Run.Model.LoopGain() }},
	{name: "least-sigma", of: func(s observed) float64 {
		if Sigma, ok := s.Run.Model.Array("Sigma"); ok {
			return float64(slices.Min(Sigma.Values))
		}
		return math.NaN()
	}},
	{name: "fineness", of: func(s observed) float64 { return fineness(s.Run.Model) }},
	{name: "likeness", of: func(s observed) float64 { return metric.Likeness(shownFilters(s.Run.Model), s.Parts.HeldOut()) }},
	{name: diverged, of: func(s observed) float64 {
		if s.Run.Trouble != nil {
			return 1
		}
		return 0
	}},
}

func known(v *float64) float64 { return *cmp.Or(v, new(math.NaN())) }

func findFigure(name string) (figure, error) {
	return find("figure", name, slices.Concat(figures, triedFigures, explainedFigures), func(f figure) string { return f.name })
}

var comparison = regexp.MustCompile(`^([^<>=]+)([<>=])([^<>=±]+)(?:±(.+))?$`)

func (p *parser) expect(rest string) error {
	e := Expectation{Line: p.line, Text: tidy(rest)}
	text := strings.NewReplacer(" ", "", "+/-", "±", "+-", "±").Replace(strings.ToLower(e.Text))
	if text == diverged {
		text += "=1"
	}
	parts := comparison.FindStringSubmatch(text)
	if parts == nil || parts[4] != "" && parts[2] != "=" {
		return fmt.Errorf(`write an expectation as "error < 0.2", "error = limit ± 0.02" or "diverged", not %q`, rest)
	}
	var left, right, within error
	e.Relation = parts[2]
	e.Left, left = operand(parts[1])
	e.Right, right = operand(parts[3])
	e.Within, within = number(cmp.Or(parts[4], "0"))
	p.step.Expectations = append(p.step.Expectations, e)
	return cmp.Or(left, right, within)
}

func operand(text string) (o Operand, err error) {
	if text[0] < 'a' || text[0] > 'z' {
		o.Number, err = number(text)
		return o, err
	}
	_, err = findFigure(text)
	return Operand{Figure: text}, err
}

func number(text string) (float64, error) {
	digits, percent := strings.CutSuffix(text, "%")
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
	if f, err := findFigure(o.Figure); err == nil {
		return f
	}
	return figure{of: func(observed) float64 { return o.Number }}
}

// ready reports whether both figures have been measured.
func (e Expectation) ready(s observed) bool {
	left, right := e.Left.figure().ready, e.Right.figure().ready
	return (left == nil || left(s)) && (right == nil || right(s))
}

// check says how the observed figures break the expectation, if they do.
func (e Expectation) check(s observed) error {
	left, right := e.Left.figure().of(s), e.Right.figure().of(s)
	if e.Relation == "<" && left < right || e.Relation == ">" && left > right || e.Relation == "=" && math.Abs(left-right) <= e.Within {
		return nil
	}
	var found []string
	for _, o := range []Operand{e.Left, e.Right} {
		if o.Figure != "" {
			found = append(found, o.Figure+" is "+words.Number(o.figure().of(s), 4))
		}
	}
	return fmt.Errorf("expected %s, but %s", e.Text, cmp.Or(strings.Join(found, " and "), "it is not so"))
}

package compare

import (
	"fmt"
	"strconv"

	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/plot"
)

// likelihoodColumns are those of the test images and of the validation images.
var likelihoodColumns = append(
	likelihoodOn("", "Test nats (baseline)", func(r *train.Run) *train.Result { return r.Result }),
	likelihoodOn("validation_", "Val. nats (baseline)", func(r *train.Run) *train.Result { return r.Validation })...,
)

// likelihoodOn makes one column for people, which says everything, and more that have values only for programs.
func likelihoodOn(prefix, title string, pick func(*train.Run) *train.Result) []Column {
	column := func(name string, of func(model.Likelihood, model.Shape) Value) Column {
		return Column{Name: prefix + name, Title: title, HighFirst: true, of: func(r Row) Value {
			l := result(pick(r.Run)).Likelihood
			if l == nil {
				return Value{}
			}
			return of(*l, r.Run.Shape())
		}}
	}
	return []Column{
		column("log_likelihood", likelihoodValue),
		column("log_likelihood_error", func(l model.Likelihood, _ model.Shape) Value { return Value{Exact: exactly(l.Error)} }),
		column("log_likelihood_baseline", func(l model.Likelihood, _ model.Shape) Value { return Value{Exact: exactly(l.Baseline)} }),
		column("likelihood_units", func(_ model.Likelihood, s model.Shape) Value { return Value{Exact: s.VisibleUnits().Name} }),
		column("likelihood_warning", func(l model.Likelihood, _ model.Shape) Value { return Value{Exact: plot.SpreadsheetText(l.Warning)} }),
	}
}

func exactly(v float64) string { return strconv.FormatFloat(v, 'g', -1, 64) }

// likelihoodValue sorts the probabilities of binary images, then the densities of
// Gaussian ones, which cannot be compared with them, and then runs with no figure.
func likelihoodValue(l model.Likelihood, shape model.Shape) Value {
	const apart = 1e9
	if l.Nats == nil && shape.Linear() {
		return Value{Text: "no density", number: -3 * apart}
	} else if l.Nats == nil {
		return Value{Text: "overflows", number: -3 * apart}
	}
	v := Value{fmt.Sprintf("%s (%s)", plot.NatsWithError(l), plot.Nats(l.Baseline)), exactly(*l.Nats), max(*l.Nats, -apart/2)}
	if !shape.VisibleUnits().Bounded() {
		v.Text, v.number = "density "+v.Text, v.number-apart
	}
	if l.Warning != "" {
		v.Text += " untrusted"
	}
	return v
}

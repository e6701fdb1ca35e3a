package compare

import (
	"fmt"

	"kronoscope/model"
	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

// likelihoodColumns are those of one part of the images. Only the first is for people, so it is made to say everything.
func likelihoodColumns(prefix string, resultOf func(*train.Run) *train.Result) []Column {
	columns := table.RunColumns(prefix+"log_likelihood", prefix+"log_likelihood_error", prefix+"log_likelihood_baseline",
		prefix+"likelihood_units", prefix+"likelihood_warning",
		prefix+"log_likelihood_reverse", prefix+"log_likelihood_data_error", prefix+"log_likelihood_ppca")
	columns[0].Title += " (baseline)"
	columns[0].Cell = func(r *train.Run) table.Cell {
		if result := resultOf(r); result != nil && result.Likelihood != nil {
			return likelihoodCell(*result.Likelihood, r.Shape())
		}
		return table.Cell{}
	}
	return ofRuns(columns...)
}

// likelihoodCell sorts the probabilities of binary images, then the densities of
// Gaussian ones, which cannot be compared with them, and then runs with no figure. An estimate in doubt shows as the bound that ranks it.
func likelihoodCell(l model.Likelihood, shape model.Shape) table.Cell {
	const apart = 1e9
	if l.Nats == nil && (shape.Linear() || !shape.HasLikelihood()) {
		return table.Cell{Text: "no density", Order: -3 * apart}
	} else if l.Nats == nil {
		return table.Cell{Text: "overflows", Order: -3 * apart}
	}
	c, figure := table.Number(l.Nats, "%v"), words.NatsWithError(l)
	if bound := l.Bound(); bound != nil {
		c.Order, figure = *bound, words.Nats(*bound)+" or more"
	}
	if l.IsVariational() {
		figure = "bound " + figure
	}
	c.Text, c.Order = fmt.Sprintf("%s (%s)", figure, words.Nats(l.Baseline)), max(c.Order, -apart/2)
	if !shape.VisibleUnits().Bounded() {
		c.Text, c.Order = "density "+c.Text, c.Order-apart
	}
	if l.Warning != "" && l.Bound() == nil {
		c.Text += " untrusted"
	}
	return c
}

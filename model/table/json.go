package table

import "math"

// Summary is a table in the form that a command prints as JSON.
type Summary struct {
	Rows     []SummaryRow `json:"rows"`
	Notes    []string     `json:"notes"`
	Warnings []string     `json:"warnings"`
}

// SummaryRow has the columns of the CSV. A figure is nil where there is none, and so is the deviation of one run.
type SummaryRow struct {
	Method     string `json:"method"`
	Data       string `json:"data"` // the title of its section
	Baseline   bool   `json:"baseline"`
	Runs       int    `json:"runs"`
	Weights    int    `json:"weights,omitzero"`
	Parameters int    `json:"parameters,omitzero"`

	Accuracy        *float64 `json:"accuracy,omitzero"`
	AccuracySD      *float64 `json:"accuracy_sd,omitzero"`
	ReconError      *float64 `json:"recon_error,omitzero"`
	ReconErrorSD    *float64 `json:"recon_error_sd,omitzero"`
	LogLikelihood   *float64 `json:"log_likelihood,omitzero"`
	LogLikelihoodSD *float64 `json:"log_likelihood_sd,omitzero"`
	Seconds         *float64 `json:"train_seconds,omitzero"`
	SecondsSD       *float64 `json:"train_seconds_sd,omitzero"`
}

// Summary returns the table's rows in order, in full precision.
func (t *Table) Summary() Summary {
	all := Summary{Notes: append([]string{}, t.notes...), Warnings: append([]string{}, t.Warnings...)}
	for _, s := range t.sections {
		for i, r := range s.rows() {
			row := SummaryRow{
				Method: r.method, Data: s.title, Baseline: i >= len(s.models), Runs: r.runs, Weights: r.weights, Parameters: r.parameters,
			}
			row.Accuracy, row.AccuracySD = r.accuracy.known()
			row.ReconError, row.ReconErrorSD = r.reconError.known()
			row.LogLikelihood, row.LogLikelihoodSD = r.likelihood.known()
			row.Seconds, row.SecondsSD = r.seconds.known()
			all.Rows = append(all.Rows, row)
		}
	}
	return all
}

// known is summary, with nil for what there are too few values for.
func (f figure) known() (mean, deviation *float64) {
	if f == nil {
		return nil, nil
	}
	m, d := f.summary()
	if math.IsNaN(d) {
		return &m, nil
	}
	return &m, &d
}

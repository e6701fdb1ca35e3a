package table

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// Endings lists those of a paper's formats: LaTeX, Markdown and CSV.
func Endings() []string { return []string{".tex", ".md", ".csv"} }

// Write writes the table in the format of one of the [Endings].
func (p *Paper) Write(w io.Writer, ending string) (err error) {
	switch ending {
	case ".tex":
		_, err = io.WriteString(w, p.latex())
	case ".md":
		_, err = io.WriteString(w, p.markdown())
	case ".csv": // it has every column, whether or not that has figures
		_, err = w.Write(Table[PaperRow]{Columns: paperColumns, Rows: p.Rows}.CSV())
	default:
		err = fmt.Errorf("a table's file must end in .tex, .md or .csv, not %q", ending)
	}
	return err
}

var paperColumns = slices.Concat(
	[]Column[PaperRow]{
		Words("method", "Method", func(r PaperRow) string { return r.Method }),
		Words("data", "", func(r PaperRow) string { return r.Data }),
		Numbers("runs", "Runs", func(r PaperRow) Cell { return Number(new(float64(r.Runs)), "%.0f") }),
	},
	meanColumns("accuracy", "Accuracy (%)", 100, "%.2f", func(r PaperRow) (_, _ *float64) { return r.Accuracy, r.AccuracySD }),
	meanColumns("recon_error", "Error", 1, "%.4f", func(r PaperRow) (_, _ *float64) { return r.ReconError, r.ReconErrorSD }),
	meanColumns("log_likelihood", "Log-likelihood", 1, "%.1f", func(r PaperRow) (_, _ *float64) {
		return r.LogLikelihood, r.LogLikelihoodSD
	}),
	[]Column[PaperRow]{
		Numbers("log_likelihood_reverse", "Reverse", func(r PaperRow) Cell { return Number(r.Reverse, "%.1f") }),
		Numbers("log_likelihood_error", "SE, estimate", func(r PaperRow) Cell { return Number(r.EstimateError, "%.2f") }),
		Numbers("log_likelihood_data_error", "SE, images", func(r PaperRow) Cell { return Number(r.DataError, "%.2f") }),
		Numbers("log_likelihood_baseline", "Independent", func(r PaperRow) Cell { return Number(r.IndependentNats, "%.1f") }),
		Numbers("log_likelihood_ppca", "PPCA", func(r PaperRow) Cell { return Number(r.PPCANats, "%.1f") }),
		Numbers("weights", "Weights", func(r PaperRow) Cell { return Count(r.Weights) }),
		Numbers("parameters", "", func(r PaperRow) Cell { return Count(r.Parameters) }),
	},
	meanColumns("train_seconds", "Seconds", 1, "%.2f", func(r PaperRow) (_, _ *float64) { return r.Seconds, r.SecondsSD }),
)

// meanColumns show people "mean ± deviation", times the scale, and give programs a column for each.
func meanColumns(name, title string, scale float64, format string, of func(PaperRow) (mean, deviation *float64)) []Column[PaperRow] {
	return []Column[PaperRow]{
		Numbers(name, title, func(r PaperRow) Cell {
			mean, deviation := of(r)
			c := Number(mean, format)
			text := fmt.Sprintf(format, scale*c.Order)
			if deviation != nil {
				text += " ± " + fmt.Sprintf(format, scale**deviation)
			}
			return c.Showing(text)
		}),
		Numbers(name+"_sd", "", func(r PaperRow) Cell {
			_, deviation := of(r)
			return Number(deviation, format)
		}),
	}
}

// shown lists the columns for people that some row has a figure in.
func (p *Paper) shown() []Column[PaperRow] {
	return slices.DeleteFunc(slices.Clone(paperColumns), func(c Column[PaperRow]) bool { return c.Title == "" || !c.Filled(p.Rows) })
}

// sections gathers the rows by their data and its split.
func (p *Paper) sections() [][]PaperRow {
	return GroupBy(p.Rows, func(r PaperRow) string { return r.Data })
}

// method says how the figures were measured.
func (p *Paper) method() string {
	sentences := map[string]string{
		"runs":           "Figures are on the test set: the mean ± one standard deviation over seeds or folds.",
		"accuracy":       "Accuracy is a classifier's own, and otherwise that of 1-NN on the features.",
		"recon_error":    "Error is that of reconstruction, relative to the image's norm.",
		"log_likelihood": "Log-likelihood is in nats for each image.",
		"weights":        "Weights couple the two layers; seconds are those of training.",

		"log_likelihood_reverse":    "Where it is estimated by annealed importance sampling, Reverse is the estimate from the other side.",
		"log_likelihood_data_error": "SE is a standard error of one run's log-likelihood.",
		"log_likelihood_baseline":   "Independent is the log-likelihood of independent pixels.",
		"log_likelihood_ppca":       "PPCA is that of probabilistic PCA with as many weights.",
	}
	var said []string
	for _, c := range p.shown() {
		if sentence, ok := sentences[c.Name]; ok {
			said = append(said, sentence)
		}
	}
	return strings.Join(said, " ")
}

func (p *Paper) markdown() string {
	var text strings.Builder
	shown := p.shown()
	for _, rows := range p.sections() {
		fmt.Fprintf(&text, "On %s:\n\n%s\n", markdownText(rows[0].Data), Table[PaperRow]{Columns: shown, Rows: rows}.Markdown())
	}
	fmt.Fprintln(&text, p.method())
	for _, note := range p.Notes {
		fmt.Fprintln(&text, markdownText(note))
	}
	return text.String()
}

// latex rules the baselines off from the models. A lone section's title goes in the caption.
func (p *Paper) latex() string {
	caption, shown, sections := p.method(), p.shown(), p.sections()
	var parts []Table[PaperRow]
	for _, section := range sections {
		title := section[0].Data
		if len(sections) == 1 {
			caption, title = "Results on "+title+". "+caption, ""
		}
		for _, rows := range GroupBy(section, func(r PaperRow) bool { return r.Baseline }) {
			parts, title = append(parts, Table[PaperRow]{title, shown, rows}), ""
		}
	}
	return LaTeX(caption, strings.Join(p.Notes, " "), parts...)
}

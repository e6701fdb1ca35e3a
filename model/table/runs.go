package table

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/model"
	"kronoscope/model/train"
)

// RunColumns returns the columns of those names. A run has:
//
//   - status, data, weights, changes, epochs_done and train_seconds;
//   - on its test images: accuracy, untrained_accuracy, raw_accuracy, recon_error, log_likelihood,
//     log_likelihood_reverse, log_likelihood_error, log_likelihood_data_error, log_likelihood_baseline,
//     log_likelihood_ppca, likelihood_units, likelihood_method and likelihood_warning;
//   - the same on its validation images, with validation_ before each name.
func RunColumns(names ...string) []Column[*train.Run] { return Pick(runColumns, names...) }

var runColumns = slices.Concat(
	[]Column[*train.Run]{
		{Name: "status", Title: "State", Words: true, Cell: status},
		{Name: "data", Title: "Data", Words: true, Setting: true, Cell: func(r *train.Run) Cell { return Word(r.Data.Name) }},
		{Name: "weights", Title: "Weights", Cell: func(r *train.Run) Cell { return Count(r.Shape().Weights()) }},
		{Name: "changes", Title: "Changes", Setting: true, Cell: changes},
		{Name: "epochs_done", Title: "Epoch", HighFirst: true, Cell: func(r *train.Run) Cell {
			return Number(new(r.Epoch()), "%v").Showing(fmt.Sprint(math.Round(100*r.Epoch()) / 100))
		}},
		{Name: "train_seconds", Title: "Seconds", Cell: func(r *train.Run) Cell { return Number(&r.Seconds, "%.1f") }},
	},
	resultColumns("", "Test", "Untrained", func(r *train.Run) *train.Result { return r.Result }),
	resultColumns("validation_", "Val.", "Val. untrained", func(r *train.Run) *train.Result { return r.Validation }),
)

// resultColumns are those of a run's measurement on one part of its images.
func resultColumns(prefix, part, untrained string, resultOf func(*train.Run) *train.Result) []Column[*train.Run] {
	result := func(r *train.Run) *train.Result { return cmp.Or(resultOf(r), &train.Result{}) }
	accuracy := func(name, title string, of func(*train.Result) *float64) Column[*train.Run] {
		return Column[*train.Run]{Name: prefix + name, Title: title, HighFirst: true, Cell: func(r *train.Run) Cell {
			c := Number(of(result(r)), "%v")
			return c.Showing(fmt.Sprintf("%.2f%%", 100*c.Order))
		}}
	}
	likelihood := func(name, title string, cell func(*model.Likelihood, *train.Run) Cell) Column[*train.Run] {
		return Column[*train.Run]{Name: prefix + name, Title: title, HighFirst: true, Cell: func(r *train.Run) Cell {
			if l := result(r).Likelihood; l != nil {
				return cell(l, r)
			}
			return Cell{}
		}}
	}
	return []Column[*train.Run]{
		accuracy("accuracy", part+" acc.", func(r *train.Result) *float64 { return r.Accuracy }),
		accuracy("untrained_accuracy", untrained, func(r *train.Result) *float64 { return cmp.Or(r.Untrained, &train.Result{}).Accuracy }),
		accuracy("raw_accuracy", "Raw pixels", func(r *train.Result) *float64 { return r.RawAccuracy }),
		Numbers(prefix+"recon_error", part+" error", func(r *train.Run) Cell { return Number(result(r).ReconError, "%.4f") }),
		likelihood("log_likelihood", part+" nats", func(l *model.Likelihood, _ *train.Run) Cell { return Number(l.Nats, "%.1f") }),
		likelihood("log_likelihood_error", "", func(l *model.Likelihood, _ *train.Run) Cell { return Number(&l.Error, "%.1f") }),
		likelihood("log_likelihood_baseline", "", func(l *model.Likelihood, _ *train.Run) Cell { return Number(&l.Baseline, "%.1f") }),
		likelihood("log_likelihood_reverse", "", func(l *model.Likelihood, _ *train.Run) Cell { return Number(l.Reverse, "%.1f") }),
		likelihood("log_likelihood_data_error", "", func(l *model.Likelihood, _ *train.Run) Cell {
			return Number(unlessZero(l.DataError), "%.1f")
		}),
		likelihood("log_likelihood_ppca", "", func(l *model.Likelihood, _ *train.Run) Cell { return Number(l.PPCA, "%.1f") }),
		likelihood("likelihood_units", "", func(_ *model.Likelihood, r *train.Run) Cell { return Word(r.Shape().VisibleUnits().Name) }),
		likelihood("likelihood_method", "", func(l *model.Likelihood, _ *train.Run) Cell { return Word(l.Method) }),
		likelihood("likelihood_warning", "", func(l *model.Likelihood, _ *train.Run) Cell { return Word(l.Warning) }),
	}
}

func status(r *train.Run) Cell {
	if r.Status == train.Interrupted {
		return Word(string(r.Status)).Showing("part way")
	}
	if r.Status == train.Finished && r.Epoch() < float64(r.Settings.Epochs) {
		return Word(string(r.Status)).Showing("stopped")
	}
	return Word(string(r.Status))
}

func changes(r *train.Run) Cell {
	var all []string
	for _, c := range r.Changes {
		all = append(all, fmt.Sprintf("%.6g:%s=%s", c.Epoch, c.Name, c.Value))
	}
	return Cell{Text: strconv.Itoa(len(all)), Exact: strings.Join(all, " "), Order: float64(len(all))}
}

// SettingColumn is the column of a setting. It is empty where the setting has no effect.
func SettingColumn(s train.Setting) Column[train.Settings] {
	return Column[train.Settings]{Name: s.Name, Title: s.Name, Setting: true, Cell: func(settings train.Settings) Cell {
		if !s.Applies(settings) {
			return Cell{}
		}
		c := Word(s.Get(settings))
		switch {
		case s.Is(train.Model):
			c.Text = settings.Model.Title()
		case s.Is(train.Hidden):
			c.Text, c.Order = size(settings.Hidden), float64(settings.Hidden.Rows*settings.Hidden.Cols)
		default:
			c.Order = s.Number(settings) // words are all 0
		}
		return c
	}}
}

package explore

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kronoscope/model/table"
	"kronoscope/model/train"
)

// Results is the table of results.csv: a row for each cell that has been trained. The
// columns that only some sweeps have come last, so that the others keep their places.
func (f *Folder) Results() table.Table[Cell] {
	t := table.Table[Cell]{Rows: slices.DeleteFunc(slices.Clone(f.Cells), func(c Cell) bool { return c.Run == nil })}
	ofRuns := func(names ...string) []table.Column[Cell] {
		return table.Via(func(c Cell) *train.Run { return c.Run }, table.RunColumns(names...)...)
	}
	t.Columns = slices.Concat(
		choiceColumns(f.Sweep.names(), func(c Cell) []train.Choice { return c.Choices }),
		ofRuns("status", "accuracy", "recon_error", "validation_accuracy", "validation_recon_error", "epochs_done", "train_seconds"),
		[]table.Column[Cell]{table.Words("file", "File", Cell.File)},
	)
	likelihoods := ofRuns("log_likelihood", "validation_log_likelihood")
	if f.Sweep.RankBy == ByLikelihood || likelihoods[1].Filled(t.Rows) {
		doubt := func(c Cell) string { return cmp.Or(scoreOf(c.Run.Validation).Doubt, scoreOf(c.Run.Result).Doubt) }
		t.Columns = append(append(t.Columns, likelihoods...), table.Words("likelihood_warning", "", doubt))
	}
	for _, s := range f.Derived() {
		t.Columns = append(t.Columns, table.Via(func(c Cell) train.Settings { return c.Run.Start }, table.SettingColumn(s))...)
	}
	t.Columns = append(t.Columns, ofRuns("weights")...)
	if reverse := ofRuns("validation_log_likelihood_reverse"); reverse[0].Filled(t.Rows) {
		t.Columns = append(t.Columns, reverse...)
	}
	if f.Sweep.Ranges != nil {
		t.Columns = append(t.Columns, table.Numbers("trial", "Trial", func(c Cell) table.Cell { return table.Count(c.Trial) }),
			table.Words("stopped_early", "", func(c Cell) string { return strconv.FormatBool(c.Stopped) }))
	}
	if f.Sweep.Below != "" && likelihoods[1].Filled(t.Rows) {
		t.Columns = append(t.Columns, ofRuns("validation_likelihood_method")...)
	}
	return t
}

// RankingTable is the [Folder.Ranking], for people.
func (f *Folder) RankingTable() table.Table[Group] {
	by, repeats := f.Sweep.RankBy, strings.Replace(f.Sweep.RepeatedOver(), "folds and seeds", "runs", 1)
	untrained := func(g Group) table.Cell { return table.Number(by.Of(g.Untrained), "%.4f") }
	t := table.Table[Group]{Rows: f.Ranking(), Columns: slices.Concat(
		choiceColumns(Group{Cells: []Cell{{Choices: f.Sweep.names()}}}.Choices(), Group.Choices),
		[]table.Column[Group]{table.Numbers(repeats, repeats, func(g Group) table.Cell { return table.Count(g.Done) })},
		table.Via(func(g Group) Score { return g.Score }, scoreColumns(by)...),
		[]table.Column[Group]{table.Numbers("untrained", "untrained", untrained)},
	)}
	for _, s := range f.Derived() {
		t.Columns = append(t.Columns, table.Words(s.Name, s.Name, func(g Group) string { return g.Value(s) }))
	}
	return t
}

// names lists what each cell has a choice of, in order.
func (s *Sweep) names() []train.Choice { return s.examples()[0].Choices }

// choiceColumns has a column for each of one row's choices. Every row has its own in the same order.
func choiceColumns[R any](example []train.Choice, choices func(R) []train.Choice) (columns []table.Column[R]) {
	for i, c := range example {
		columns = append(columns, table.Words(c.Name, c.Name, func(r R) string { return choices(r)[i].Value }))
	}
	return columns
}

func scoreColumns(by Criterion) []table.Column[Score] {
	columns := []table.Column[Score]{
		table.Numbers("validation_accuracy", "accuracy", func(s Score) table.Cell { return table.Number(s.Accuracy, "%.4f") }),
		table.Numbers("validation_recon_error", "error", func(s Score) table.Cell { return table.Number(s.ReconError, "%.4f") }),
	}
	if by != ByLikelihood {
		return columns
	}
	return append(columns, table.Numbers("validation_log_likelihood", "log-likelihood", func(s Score) table.Cell {
		c := table.Number(s.Likelihood, "%.2f")
		switch {
		case s.Bound:
			return c.Showing(c.Text + " or more")
		case s.Doubt != "":
			return c.Showing(c.Text + " (doubtful)")
		case s.LikelihoodError > 0:
			return c.Showing(fmt.Sprintf("%s ± %.2f", c.Text, s.LikelihoodError))
		}
		return c
	}))
}

// Paper makes the table for a paper, with a row for each of the sweep's groups, and notes the best.
func (f *Folder) Paper(ctx context.Context, o table.Options) (*table.Paper, error) {
	var groups [][]*train.Run
	missing, all := f.Sweep.Size(), f.Groups()
	if f.Sweep.Ranges != nil { // the order of trials means nothing to a reader
		all = bestFirst(f.Sweep.RankBy, all)
	}
	for _, g := range all {
		missing -= g.Done
		if g.Done > 0 {
			groups = append(groups, f.measurable(g))
		}
	}
	p, err := table.NewPaperOfGroups(ctx, groups, o)
	if err != nil {
		return nil, err
	}
	if missing > 0 {
		p.Warnings = slices.Insert(p.Warnings, 0, fmt.Sprintf("%d of the sweep's %d cells have yet to be trained", missing, f.Sweep.Size()))
	}
	if ranking := f.Ranking(); len(ranking) > 1 {
		p.Notes = slices.Concat([]string{fmt.Sprintf("The best on validation images is %v.", ranking[0])}, f.Cautions(), p.Notes)
	}
	return p, nil
}

// measurable returns a group's runs, with the weights of any that have yet to be measured on the test set.
func (f *Folder) measurable(g Group) (runs []*train.Run) {
	for _, c := range g.Cells {
		if c.Run != nil && c.Run.Result == nil {
			whole, _ := train.Open(filepath.Join(f.Dir, c.File())) // without it, the table notes what it lacks
			c.Run = cmp.Or(whole, c.Run)
		}
		if c.Run != nil {
			runs = append(runs, c.Run)
		}
	}
	return runs
}

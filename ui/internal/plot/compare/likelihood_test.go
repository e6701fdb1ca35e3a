package compare

import (
	"slices"
	"testing"

	"kronoscope/model"
	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
)

func TestDensitiesAreNeverRankedAmongProbabilities(t *testing.T) {
	row := func(kind model.Kind, l model.Likelihood) Row {
		return Row{Entry: &library.Entry{Run: &train.Run{Settings: train.Settings{Model: kind}, Result: &train.Result{Likelihood: &l}}}}
	}
	rows := []Row{
		row(model.MVGRBM, model.Likelihood{Warning: "no density"}),
		row(model.MVGRBM, model.Likelihood{Nats: new(705.0), Baseline: 300}),
		row(model.MVRBM, model.Likelihood{Nats: new(-103.24), Error: 0.41, Baseline: -206, Chains: 64}),
		row(model.IGBRBM, model.Likelihood{Nats: new(-100.0), Error: 1, Baseline: 300, Chains: 64}),
		row(model.RBM, model.Likelihood{Nats: new(-92.0), Error: 1, Baseline: -206, Chains: 64, Warning: "few chains"}),
		row(model.RBM, model.Likelihood{Nats: new(-80.0), Reverse: new(-110.0), Baseline: -206, Chains: 64, Warning: "they differ"}),
	}
	Sort(rows, "log_likelihood", true)
	var got []string
	for _, r := range rows {
		got = append(got, table.Pick(allColumns, "log_likelihood")[0].Cell(r).Text)
	}
	want := []string{
		"−92.0 ± 1 (−206.0) untrusted", "−103.2 ± 0.4 (−206.0)", "−110.0 or more (−206.0)",
		"density 705.0 (300.0)", "density −100.0 ± 1 (300.0)", "no density",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

package dialog

import (
	"path/filepath"
	"testing"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/model/table"
	"kronoscope/model/train"
)

func TestAListedStackGetsItsUntrainedModelInTheTable(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	d, path := runtest.Bars(t, true), filepath.Join(t.TempDir(), "stack.npz")
	base, err := runtest.Trained(t, d, "model=mvrbm", "hidden=4x4").AsBase()
	must(err)
	settings, err := base.Resolve(d, train.Hidden.To("2x3"), train.Epochs.To("1"))
	must(err)
	trainer, err := train.NewFrom(base, d, settings, train.Options{})
	must(err)
	defer trainer.Close()
	stack, err := trainer.Train(t.Context(), nil).Measure(t.Context(), settings.Split(d), 1)
	must(err)
	must(stack.Save(path))

	o := table.Options{Open: func(*train.Run) (*data.Dataset, error) { return d, nil }}
	listed, err := TableRun{Path: path, Run: stack.WithoutWeights()}.complete(t.Context(), o)
	must(err)
	paper, err := table.NewPaper(t.Context(), []*train.Run{listed}, o)
	must(err)
	if row := paper.Rows[1]; row.Method != "Untrained MVRBM 2×3" || row.Accuracy == nil {
		t.Errorf("the second row is %+v", row)
	}
}

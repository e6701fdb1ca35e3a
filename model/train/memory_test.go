package train

import (
	"runtime/debug"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
)

func TestTooManyClassesAreRefusedWithTheRemedy(t *testing.T) {
	const classes = 30_000
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(6e9))
	names, labels := make([]string, classes), make([]int, classes)
	for i := range names {
		names[i], labels[i] = strconv.Itoa(i), i
	}
	set, err := data.NewSet(data.Size{Rows: 2, Cols: 2}, make([]float32, 4*classes), labels, names)
	must(t, err)
	d, err := data.NewDataset("many", set, set)
	must(t, err)
	s, err := Resolve(d)
	must(t, err)
	if _, err := New(d, s, Options{}); err == nil || !strings.Contains(err.Error(),
		"30000 classes are too many to tabulate, so give --labels none") {
		t.Errorf("got %v", err)
	}
}

func TestAChangeThatWouldNotFitIsRefused(t *testing.T) {
	set, err := data.NewSet(data.Size{Rows: 32, Cols: 32}, make([]float32, 4*32*32), nil, nil)
	must(t, err)
	d, err := data.NewDataset("blank", set, set)
	must(t, err)
	trainer := begin(t, d, "model=rbm hidden=2x2 epochs=2")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(5e8))
	for how, err := range map[string]error{"set": trainer.Set("hidden", "120x120"), "planned": trainer.Plan(1, "hidden", "120x120")} {
		if err == nil || !strings.Contains(err.Error(), "give a smaller --hidden") {
			t.Errorf("%s: got %v", how, err)
		}
	}
	must(t, trainer.Set("hidden", "8x8"))
}

//go:build long

package advice

import (
	"os"
	"path/filepath"
	"testing"

	"kronoscope/data"
	"kronoscope/model/train"
)

func TestLongHealthyRunsDrawNoWarning(t *testing.T) {
	folder := os.Getenv("KRONOSCOPE_TEST_DATA")
	for name, source := range map[string]data.Source{
		"MNIST":  {},
		"ETH-80": {Data: filepath.Join(folder, "eth80"), Size: data.Size{Rows: 32, Cols: 32}, TrainPerGroup: 21},
		"ORL":    {Data: filepath.Join(folder, "samples", "ORL_32x32.mat")},
	} {
		for _, kind := range []string{"mvgrbm", "classmvrbm"} {
			t.Run(name+" "+kind, func(t *testing.T) {
				if source.Data != "" && folder == "" {
					t.Skip("KRONOSCOPE_TEST_DATA is not set")
				}
				d, err := data.Open(t.Context(), source, nil)
				must(t, err)
				w := watch(t, d, train.Choice{Name: "model", Value: kind})
				var said Topic
				// It asks every few steps at first, and later at each fortieth of the run so far.
				for a := w.after(0); ; a = w.after(5 + int(w.input.Run.Step/40)) {
					r := w.input.Run
					if a.Topic.Warns() || said != "" && a.Topic != said {
						t.Fatalf("at step %d, after %q: %+v", r.Step, said, a)
					}
					if a.Topic != said {
						t.Logf("from step %d: %s", r.Step, a.Sentence)
					}
					said = a.Topic
					if r.Status == train.Finished {
						return
					}
					if r.Trouble != nil {
						t.Fatal(r.Trouble.Cause)
					}
				}
			})
		}
	}
}

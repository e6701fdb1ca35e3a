package train

import (
	"testing"

	"kronoscope/data"
	"kronoscope/model"
)

// BenchmarkStep times one batch of MNIST with each model's defaults. Run it with
// -cpu to vary the threads.
func BenchmarkStep(b *testing.B) {
	d, err := data.Open(b.Context(), data.Source{}, nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, kind := range model.Kinds() {
		b.Run(string(kind), func(b *testing.B) {
			s, err := Resolve(d, Choice{"model", string(kind)}, Choice{"epochs", "1000"})
			if err != nil {
				b.Fatal(err)
			}
			t, err := New(d, s, Options{NoCurve: true})
			if err != nil {
				b.Fatal(err)
			}
			defer t.Close()
			b.ReportAllocs()
			for b.Loop() {
				t.Step()
			}
			b.ReportMetric(t.run.Seconds/t.run.Epoch(), "s/epoch")
		})
	}
}

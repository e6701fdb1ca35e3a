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

// BenchmarkPreset times whole runs on MNIST, which take minutes in all.
func BenchmarkPreset(b *testing.B) {
	d, err := data.Open(b.Context(), data.Source{}, nil)
	must(b, err)
	runs := []string{"preset=generative model=mvrbm terms=4", "preset=accurate model=classmvrbm", "preset=accurate model=classrbm"}
	for _, kind := range model.Kinds() {
		runs = append(runs, "preset=generative model="+string(kind))
	}
	for _, settings := range runs {
		b.Run(settings, func(b *testing.B) {
			s, err := Resolve(d, choices(settings)...)
			must(b, err)
			for b.Loop() {
				opened(b)(New(d, s, Options{})).Train(b.Context(), nil)
			}
		})
	}
}

// BenchmarkTerms times a batch of MNIST with more and more terms.
func BenchmarkTerms(b *testing.B) {
	d, err := data.Open(b.Context(), data.Source{}, nil)
	must(b, err)
	for _, kind := range []string{"mvgrbm", "mvrbm", "classmvrbm"} {
		for _, terms := range []string{"1", "2", "4", "16"} {
			b.Run(kind+"/"+terms, func(b *testing.B) {
				s, err := Resolve(d, choices("epochs=1000 model="+kind+" terms="+terms)...)
				must(b, err)
				t := opened(b)(New(d, s, Options{NoCurve: true}))
				for b.Loop() {
					t.Step()
				}
			})
		}
	}
}

// BenchmarkPoint times a point of the curve on one thread.
func BenchmarkPoint(b *testing.B) {
	d, err := data.Open(b.Context(), data.Source{}, nil)
	must(b, err)
	for _, hidden := range []string{"15x15", "32x32", "64x64"} {
		b.Run(hidden, func(b *testing.B) {
			s, err := Resolve(d, Choice{"hidden", hidden})
			must(b, err)
			t, err := New(d, s, Options{Threads: 1})
			must(b, err)
			defer t.Close()
			for range 300 {
				t.Step()
			}
			for b.Loop() {
				t.curve.extended(b.Context(), t.Snapshot())
			}
		})
	}
}

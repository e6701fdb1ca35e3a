package bench

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/train"
)

func speckles(t *testing.T, classes []string) *data.Dataset {
	random, pixels := rand.New(rand.NewPCG(1, 2)), make([]float32, 40*6*8)
	for i := range pixels {
		pixels[i] = random.Float32()
	}
	var labels []int
	for i := 0; classes != nil && i < 40; i++ {
		labels = append(labels, i%len(classes))
	}
	set, err := data.NewSet(data.Size{Rows: 6, Cols: 8}, pixels, labels, classes)
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("speckles", set, set)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestEveryWorkloadIsMeasuredUnderEveryKernel(t *testing.T) {
	t.Setenv(kernel.Variable, "")
	before := kernel.Name()
	report, err := Run(t.Context(), speckles(t, []string{"a", "b"}), Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	if kernel.Name() != before || report.Kernel != before {
		t.Errorf("began under %s, reported %s and ended under %s", before, report.Kernel, kernel.Name())
	}
	if vector := len(kernel.Available()) > 1; (report.PeakGFLOPS > 0) != vector {
		t.Errorf("peak is %g with kernels %v", report.PeakGFLOPS, kernel.Available())
	}
	seen := map[[2]string]bool{}
	for _, r := range report.Results {
		seen[[2]string{r.Workload, r.Kernel}] = true
		if !(math.Abs(r.ImagesPerSecond*r.PassSeconds-40) < 1e-6) || (r.GFLOPS > 0) != (r.Workload != "1nn") {
			t.Errorf("%+v does not describe 40 images", r)
		}
	}
	if want := len(kernel.Available()) * (len(model.Kinds()) + len(sampled) + 1); len(seen) != want {
		t.Errorf("%d measurements, want %d", len(seen), want)
	}
}

func TestForcedKernelOnUnlabelledImages(t *testing.T) {
	t.Setenv(kernel.Variable, kernel.Name())
	report, err := Run(t.Context(), speckles(t, nil), Options{})
	if err != nil || len(report.Results) == 0 {
		t.Fatal(report, err)
	}
	for _, r := range report.Results {
		if r.Kernel != kernel.Name() || r.Workload == "1nn" || (model.Shape{Kind: model.Kind(r.Workload)}).Predicts() {
			t.Errorf("measured %s under %s", r.Workload, r.Kernel)
		}
	}
}

func TestCancellingRestoresTheKernel(t *testing.T) {
	before := kernel.Name()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := Run(ctx, speckles(t, nil), Options{Progress: func(string, int64, int64) { cancel() }})
	if !errors.Is(err, context.Canceled) || kernel.Name() != before {
		t.Errorf("error %v, under %s", err, kernel.Name())
	}
}

func TestOnlyWorkThatIsDoneCounts(t *testing.T) {
	d, err := data.Open(t.Context(), data.Source{TrainPerClass: 50}, nil)
	if err != nil {
		t.Fatal(err)
	}
	b := bench{ctx: t.Context(), data: d, report: &Report{Threads: 1}}
	flops := func(kind string) float64 {
		_, flops, err := b.train(train.Model.To(kind), train.Preset.To(train.PresetFeatures))
		if err != nil {
			t.Fatal(err)
		}
		return flops
	}
	// The biases' sums are products too, of one row.
	for kind, multiplyAdds := range map[string]float64{"mvgrbm": 5*28*28*15 + 7*15*28*15 + 2*(784+225), "classmvrbm": 5*28*28*28 + 784} {
		if got := flops(kind); got < 2*multiplyAdds || got > 2.02*multiplyAdds {
			t.Errorf("%s: %v, want %v", kind, got, 2*multiplyAdds)
		}
	}
	// Four of an RBM's five products pass over the black pixels, about five in six, and the fifth
	// over the hidden units that are off, about half.
	const product = 2 * 784 * 225
	if got := flops("rbm") / product; kernel.Name() != "go" && (got < 0.9 || got > 1.5) {
		t.Errorf("an RBM does the work of %.2f whole products", got)
	}
}

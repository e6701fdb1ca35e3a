// Package bench measures how fast this machine trains each model, under each kernel.
package bench

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"sync/atomic"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// Options say how to measure.
type Options struct {
	Threads  int           // 0 means every core
	Each     time.Duration // how long to train each model; at least one step is taken
	Progress data.Progress
}

// Report holds the measurements of one machine.
type Report struct {
	Data    string `json:"data"`
	Threads int    `json:"threads"`
	Kernel  string `json:"kernel"` // the one that training uses
	// PeakGFLOPS is the rate of bare multiply-adds on all the threads, under the best kernel. It
	// is 0 if no vector kernel was measured.
	PeakGFLOPS float64  `json:"peak_gflops,omitzero"`
	Results    []Result `json:"results"`
}

// Result is one workload's speed under one kernel.
type Result struct {
	// Workload is a model, trained on its default settings, or "1nn": the search for each test
	// image's nearest training image, on the features of the MVGRBM just trained.
	// "sample-" and a model is Gibbs sampling of it, briefly trained on the generative preset. An
	// image is then one step of one chain, and a pass is one for each training image.
	Workload        string    `json:"workload"`
	Kernel          string    `json:"kernel"`
	Hidden          data.Size `json:"hidden"`
	Batch           int       `json:"batch,omitzero"`
	ImagesPerSecond float64   `json:"images_per_second"`
	// PassSeconds is the time of one epoch at this speed, or of the whole search.
	PassSeconds float64 `json:"pass_seconds"`
	// GFLOPS counts the matrix products alone, without the zeros that they pass over. It is
	// 0 for the search, which prunes.
	GFLOPS float64 `json:"gflops,omitzero"`
}

// Run measures every kernel that the processor has, or the one that KRONOSCOPE_KERNEL forces. It
// switches the whole process between them, so nothing else may use a model meanwhile.
func Run(ctx context.Context, d *data.Dataset, o Options) (*Report, error) {
	report := &Report{Data: d.Name, Threads: runtime.GOMAXPROCS(0), Kernel: kernel.Name()}
	if o.Threads > 0 {
		report.Threads = min(o.Threads, report.Threads)
	}
	names := kernel.Available()
	if os.Getenv(kernel.Variable) != "" {
		names = []string{report.Kernel}
	}
	defer kernel.Use(report.Kernel) //nolint:errcheck // it is in use now

	b := bench{ctx: ctx, data: d, options: o, report: report, total: len(names) * (len(model.Kinds()) + len(sampled) + 1)}
	for _, name := range names {
		if err := kernel.Use(name); err != nil {
			return nil, err
		}
		if err := b.measureKernel(); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// sampled are the models whose sampling is measured: one of each coupling.
var sampled = []model.Kind{model.MVRBM, model.RBM}

type bench struct {
	ctx     context.Context
	data    *data.Dataset
	options Options
	report  *Report
	total   int // of results, for the progress bar
}

func (b *bench) measureKernel() error {
	if err := b.measurePeak(); err != nil {
		return err
	}
	var features *train.Run
	for _, kind := range model.Kinds() {
		if (model.Shape{Kind: kind}).Predicts() && len(b.data.All.Classes) < 2 {
			continue
		}
		run, err := b.measureTraining(kind)
		if err != nil {
			return fmt.Errorf("%s: %w", kind.Title(), err)
		}
		if kind == model.MVGRBM {
			features = run
		}
	}
	for _, kind := range sampled {
		if err := b.measureSampling(kind); err != nil {
			return fmt.Errorf("sampling %s: %w", kind.Title(), err)
		}
	}
	if b.data.All.Classes == nil {
		return nil
	}
	return b.measureSearch(features)
}

func (b *bench) announce(workload string) {
	if b.options.Progress != nil {
		b.options.Progress(workload+" under "+kernel.Name(), int64(len(b.report.Results)), int64(b.total))
	}
}

// measurePeak takes the best of several short bursts, since anything else can only slow one down.
func (b *bench) measurePeak() error {
	for range 8 {
		var flops atomic.Int64
		start := time.Now()
		err := team.Each(b.ctx, b.report.Threads, 200*b.report.Threads, func(int) { flops.Add(int64(kernel.Saturate(20_000))) })
		if err != nil || flops.Load() == 0 {
			return err
		}
		b.report.PeakGFLOPS = max(b.report.PeakGFLOPS, float64(flops.Load())/time.Since(start).Seconds()/1e9)
	}
	return nil
}

// train takes steps for the time allowed. It also returns the operations of the products
// for each image, as counted in the first step that it did not time.
func (b *bench) train(choices ...train.Choice) (run *train.Run, flops float64, err error) {
	// Nothing is held out, so that an epoch is all the training images, as in other libraries.
	settings, err := train.Resolve(b.data, append(choices, train.Holdout.To("0"))...)
	if err != nil {
		return nil, 0, err
	}
	trainer, err := train.New(b.data, settings, train.Options{Threads: b.report.Threads, NoCurve: true})
	if err != nil {
		return nil, 0, err
	}
	defer trainer.Close()

	start := time.Now()
	for more := true; more; {
		more = trainer.Step() && time.Since(start) < b.options.Each && b.ctx.Err() == nil
	}
	run = trainer.Snapshot()
	if run.Trouble != nil {
		return nil, 0, fmt.Errorf("it diverged. %s", run.Trouble.Cause)
	}
	if err := trainer.Set(train.Epochs.Name, strconv.Itoa(settings.Epochs+1)); err != nil {
		return nil, 0, err
	}
	counted := kernel.CountProducts(func() { trainer.Step() })
	return run, float64(counted) / float64(max(trainer.Snapshot().Seen-run.Seen, 1)), b.ctx.Err()
}

func (b *bench) add(workload string, run *train.Run, batch int, imagesPerSecond, flopsPerImage float64) {
	b.report.Results = append(b.report.Results, Result{
		Workload: workload, Kernel: kernel.Name(), Hidden: run.Settings.Hidden, Batch: batch,
		ImagesPerSecond: imagesPerSecond, PassSeconds: float64(run.Data.Train) / imagesPerSecond,
		GFLOPS: imagesPerSecond * flopsPerImage / 1e9,
	})
}

func (b *bench) measureTraining(kind model.Kind) (*train.Run, error) {
	b.announce(string(kind))
	run, flops, err := b.train(train.Model.To(string(kind)), train.Preset.To(train.PresetFeatures))
	if err != nil {
		return nil, err
	}
	b.add(string(kind), run, run.Settings.Batch, float64(run.Seen)/measurable(run.Seconds), flops)
	return run, nil
}

// measureSampling doubles the chains' length until they take a good part of the time allowed.
func (b *bench) measureSampling(kind model.Kind) error {
	workload := "sample-" + string(kind)
	b.announce(workload)
	run, _, err := b.train(train.Model.To(string(kind)), train.Preset.To(train.PresetGenerative), train.Balance.To("0"))
	if err != nil {
		return err
	}
	var steps int64
	o := model.SampleOptions{Count: 32 * b.report.Threads, Threads: b.report.Threads, Progress: func(_, total int64) { steps = total }}
	for o.Steps = 1; ; o.Steps *= 2 {
		var took time.Duration
		flops := kernel.CountProducts(func() {
			start := time.Now()
			_, err = run.Sample(b.ctx, o)
			took = time.Since(start)
		})
		if err != nil {
			return err
		}
		if took >= b.options.Each/3 {
			b.add(workload, run, o.Count, float64(steps)/measurable(took.Seconds()), float64(flops)/float64(steps))
			return nil
		}
	}
}

func (b *bench) measureSearch(run *train.Run) error {
	b.announce("1nn")
	parts, start := run.Settings.Split(b.data), time.Now()
	if _, err := metric.Classify(b.ctx, run.Model, parts.Train, parts.Test, b.report.Threads); err != nil {
		return err
	}
	seconds := measurable(time.Since(start).Seconds())
	b.report.Results = append(b.report.Results, Result{
		Workload: "1nn", Kernel: kernel.Name(), Hidden: run.Settings.Hidden,
		ImagesPerSecond: float64(parts.Test.Len()) / seconds, PassSeconds: seconds,
	})
	return nil
}

// measurable keeps a speed finite where the clock is too coarse to have ticked.
func measurable(seconds float64) float64 { return max(seconds, 1e-6) }

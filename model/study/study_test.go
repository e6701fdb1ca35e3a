package study

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

// toy is Ballet's protocol at a size that takes no time.
var toy = &Benchmark{Name: "toy", Title: "Toy", Splits: 2, spellings: []string{"toy"}, source: data.Source{TrainPerClass: 10}, classes: 8}

func toyOptions(t *testing.T, setups ...Setup) Options {
	t.Helper()
	e := &Experiment{}
	for _, setup := range setups {
		e.Entries = append(e.Entries, Entry{Setup: setup})
	}
	o := Options{Experiments: []*Experiment{e}, DataDir: t.TempDir(), Out: t.TempDir()}
	runtest.Frames(t, filepath.Join(o.DataDir, "toy"), 8, 15, 1)
	return o
}

func toySetup(k model.Kind, epochs int) Setup {
	return Setup{Benchmark: toy, Model: k, Hidden: square(3), Epochs: epochs}
}

func mustOpen(t *testing.T, o Options) *Study {
	t.Helper()
	s, err := Open(t.Context(), o, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func mustRun(t *testing.T, o Options) *Study {
	t.Helper()
	if err := mustOpen(t, o).Run(t.Context(), 2, func(string, int64, int64) {}); err != nil {
		t.Fatal(err)
	}
	return mustOpen(t, o) // what counts is what the folder holds
}

func left(s *Study) int {
	jobs, _ := s.jobs()
	return len(jobs)
}

// checkAgainstTrain compares a setup's records with runs made as the train command makes them.
func checkAgainstTrain(t *testing.T, s *Study, setup Setup) {
	t.Helper()
	d, records := s.Loaded(toy).Data, s.Records(setup)
	if len(records) != toy.Splits {
		t.Fatalf("%d records of %+v", len(records), setup)
	}
	for i, got := range records {
		settings, err := train.Resolve(d, train.Choice{Name: "model", Value: string(setup.Model)},
			train.Preset.To(train.PresetFeatures), train.Hidden.To("3x3"),
			train.Choice{Name: "epochs", Value: strconv.Itoa(setup.Epochs)}, train.Choice{Name: "seed", Value: strconv.Itoa(i + 1)})
		if err != nil {
			t.Fatal(err)
		}
		trainer, err := train.New(d, settings, train.Options{NoCurve: true})
		if err != nil {
			t.Fatal(err)
		}
		gallery, test := d.Split(uint64(i + 1))
		want, err := trainer.Train(t.Context(), nil).Evaluate(t.Context(), gallery, test, 1)
		trainer.Close()
		if err != nil || *got.Accuracy != *want.Accuracy || !reflect.DeepEqual(got.ReconError, want.ReconError) || got.TrainSeconds <= 0 {
			t.Errorf("%s for %d epochs, split %d: got %+v, want %+v (%v)", setup.Model, setup.Epochs, i+1, got, want, err)
		}
	}
}

func TestSharedJobsGiveTheFiguresOfSeparateRunsRace(t *testing.T) {
	setups := []Setup{
		toySetup(model.MVGRBM, 9), toySetup(model.MVGRBM, 2), toySetup(model.ClassMVRBM, 2),
		toySetup(model.ClassMVRBM, 4), toySetup(model.MVGRBM, 2),
	}
	o := toyOptions(t, setups...)
	// For each split: one constant run, two cosine runs and the baseline.
	if jobs, _ := mustOpen(t, o).jobs(); len(jobs) != 8 || jobs[0].Cost >= jobs[7].Cost {
		t.Fatalf("the jobs are %v", jobs)
	}
	s := mustRun(t, o)
	for _, setup := range setups {
		checkAgainstTrain(t, s, setup)
	}
	if left(s) != 0 || s.Records(Setup{Benchmark: toy}) == nil {
		t.Errorf("%d jobs are left", left(s))
	}
}

// impatient is a context that ends once it has been consulted so many times.
type impatient struct {
	context.Context
	left int
}

func (c *impatient) Err() error {
	c.left--
	if c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAnInterruptedJobGoesOnFromWhereItWas(t *testing.T) {
	short, long := toySetup(model.RBM, 2), toySetup(model.RBM, 60)
	o := toyOptions(t, short, long)
	j := mustOpen(t, o).runs()[0]
	if err := j.do(&impatient{t.Context(), 40}, func(float64) {}); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	marked := j.store.run(j.last(), checkpoint)
	if marked == nil || marked.Epoch() <= 2 || marked.Epoch() >= 60 || !j.reached(j.stops[0]) {
		t.Fatalf("the checkpoint is %+v", marked)
	}
	marked.Seconds = 1e6
	if err := marked.Save(j.store.path(j.last(), checkpoint)); err != nil {
		t.Fatal(err)
	}

	s := mustRun(t, o)
	checkAgainstTrain(t, s, short)
	checkAgainstTrain(t, s, long)
	if r := s.Records(long)[0]; r.TrainSeconds < 1e6 {
		t.Error("the job started again")
	}
	if stale, _ := filepath.Glob(filepath.Join(o.Out, folder, "*"+checkpoint)); stale != nil {
		t.Errorf("checkpoints are left: %v", stale)
	}
}

func TestStaleOrDamagedResultsAreNeverUsed(t *testing.T) {
	setup := toySetup(model.MVGRBM, 4)
	setup.Keep = true
	o := toyOptions(t, setup)
	s := mustRun(t, o)
	if r := s.Kept(setup); r == nil || len(r.Curve) < 2 {
		t.Fatalf("the kept run is %+v", r)
	}
	shorter := o
	shorter.Scale.Shorten = 2
	if mustOpen(t, shorter).Records(setup) != nil {
		t.Error("results were used for other settings")
	}

	for _, ending := range []string{recordFile, keptRun} {
		if err := os.Truncate(s.store.path(s.keys[setup][0], ending), 40); err != nil {
			t.Fatal(err)
		}
		if damaged := mustOpen(t, o); left(damaged) != 1 || damaged.Kept(setup) != nil {
			t.Errorf("with a damaged %s, %d jobs are left", ending, left(damaged))
		}
		checkAgainstTrain(t, mustRun(t, o), setup)
	}

	runtest.Frames(t, filepath.Join(o.DataDir, "toy"), 1, 1, 2)
	if mustOpen(t, o).Records(setup) != nil {
		t.Error("results were used after an image had changed")
	}
}

func TestADivergedRunIsRecordedAsSuch(t *testing.T) {
	s := mustOpen(t, toyOptions(t, toySetup(model.MVGRBM, 200), toySetup(model.MVGRBM, 400)))
	j := s.runs()[0]
	for i := range j.stops {
		j.stops[i].Settings.Preset, j.stops[i].Settings.Rate = "paper", 100
	}
	if err := j.do(t.Context(), func(float64) {}); err != nil {
		t.Fatal(err)
	}
	for _, stop := range j.stops {
		if r, ok := s.store.get(stop.Key); !ok || r.Trouble == nil {
			t.Errorf("the record is %+v", r)
		}
	}
}

func TestRecordsOfEveryFormatAreRead(t *testing.T) {
	content, err := os.ReadFile("testdata/record-1.json")
	if err != nil {
		t.Fatal(err)
	}
	holding := func(record string) (*store, error) {
		out := t.TempDir()
		if err := errors.Join(os.Mkdir(filepath.Join(out, folder), 0o755),
			os.WriteFile(filepath.Join(out, folder, "a.json"), []byte(record), 0o644)); err != nil {
			t.Fatal(err)
		}
		return openStore(out)
	}
	s, err := holding(string(content))
	if err != nil || len(s.records) != 1 {
		t.Fatal(s, err)
	}
	for key, r := range s.records {
		if key.Benchmark != "eth80" || key.Train != 1680 || key.Settings.Epochs != 80 || *r.Accuracy != 0.861875 || r.Parameters != 231649 {
			t.Errorf("the record is %+v", r)
		}
		if key.Settings.Sampler != "gibbs" {
			t.Errorf("its sampler is %q", key.Settings.Sampler)
		}
		// The name is the one that the release which wrote the record gave its files.
		if name := filepath.Base(s.path(key, keptRun)); key.Settings.Preset != "features" || name != "eth80-rbm-15x15-80-seed1-8220164ca4ee.npz" {
			t.Errorf("it has the preset %s, and its run would be in %s", key.Settings.Preset, name)
		}
	}
	_, err = holding(strings.Replace(string(content), `"format": 1`, `"format": 99`, 1))
	if err == nil || !strings.Contains(err.Error(), "later release") {
		t.Errorf("a later format gave %v", err)
	}
}

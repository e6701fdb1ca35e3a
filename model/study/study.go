// Package study runs the experiments of the two papers. It keeps each result in
// a folder as it comes, so that a study goes on after any interruption, and
// never measures one thing twice.
package study

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Scale cuts a study down. The zero value is the papers' full protocol.
type Scale struct {
	Splits         int // at most
	Shorten        int // runs are this many times shorter
	DigitsPerClass int // of MNIST, to train on
}

func (s Scale) shorten(epochs int) int {
	by := max(s.Shorten, 1)
	return (epochs + by - 1) / by
}

// Quick takes about a minute.
var Quick = Scale{Splits: 2, Shorten: 25, DigitsPerClass: 500}

// Options say what to study, and where.
type Options struct {
	Experiments  []*Experiment
	DataDir, Out string
	Scale        Scale
}

// Study is some experiments, with their data and the results so far.
type Study struct {
	Options
	Benchmarks []*Loaded

	store *store
	keys  map[Setup][]Key // one for each split; none without the data
	order []Setup
}

// Open finds the data, and reads the results that the folder holds. It downloads nothing.
func Open(ctx context.Context, o Options, progress data.Progress) (*Study, error) {
	if o.DataDir != "" {
		if _, err := os.ReadDir(o.DataDir); err != nil {
			return nil, fmt.Errorf("cannot read the data folder: %w", err)
		}
	}
	store, err := openStore(o.Out)
	if err != nil {
		return nil, err
	}
	s := &Study{Options: o, store: store, keys: map[Setup][]Key{}}
	for _, e := range o.Experiments {
		for _, entry := range e.Entries {
			if s.Loaded(entry.Benchmark) == nil {
				loaded, err := o.load(ctx, entry.Benchmark, progress)
				if err != nil {
					return nil, err
				}
				s.Benchmarks = append(s.Benchmarks, loaded)
			}
			if err := s.plan(entry.Setup); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// Loaded returns a benchmark as it was found, or nil if no experiment asked for it.
func (s *Study) Loaded(c *Benchmark) *Loaded {
	for _, loaded := range s.Benchmarks {
		if loaded.Benchmark == c {
			return loaded
		}
	}
	return nil
}

// Splits is how many splits of a benchmark are measured: seeds 1 to that.
func (s *Study) Splits(c *Benchmark) int { return min(c.Splits, cmp.Or(s.Scale.Splits, c.Splits)) }

// plan resolves the settings of a setup, and of its baseline, for each split.
func (s *Study) plan(t Setup) error {
	loaded := s.Loaded(t.Benchmark)
	if loaded.Data == nil || s.keys[t] != nil {
		return nil
	}
	for split := range s.Splits(t.Benchmark) {
		settings, err := s.resolve(t, loaded.Data, uint64(split+1))
		if err != nil {
			return fmt.Errorf("%s on %s: %w", t.Model.Title(), t.Benchmark.Title, err)
		}
		s.keys[t] = append(s.keys[t], Key{t.Benchmark.Name, loaded.fingerprint, loaded.Train, settings})
	}
	s.order = append(s.order, t)
	if t.Keep {
		return nil
	}
	return s.plan(Setup{Benchmark: t.Benchmark})
}

func (s *Study) resolve(t Setup, d *data.Dataset, seed uint64) (train.Settings, error) {
	if t.Model == "" {
		return train.Settings{Seed: seed}, nil
	}
	choices := []train.Choice{
		train.Model.To(string(t.Model)), train.Preset.To(cmp.Or(t.Preset, train.PresetFeatures)), train.Seed.To(strconv.FormatUint(seed, 10)),
	}
	if t.Hidden != (data.Size{}) {
		choices = append(choices, train.Hidden.To(t.Hidden.String()))
	}
	if t.Shift > 0 {
		choices = append(choices, train.Shift.To(strconv.Itoa(t.Shift)))
	}
	if t.Epochs > 0 {
		choices = append(choices, train.Epochs.To(strconv.Itoa(t.Epochs)))
	}
	choices = append(choices, train.Holdout.To("0")) // the papers train on every training image
	settings, err := train.Resolve(d, choices...)
	settings.Epochs = s.Scale.shorten(settings.Epochs)
	return settings, err
}

// Planned returns a setup's settings for its first split, unless its data is missing.
func (s *Study) Planned(t Setup) (train.Settings, bool) {
	if len(s.keys[t]) == 0 {
		return train.Settings{}, false
	}
	return s.keys[t][0].Settings, true
}

// Records returns a setup's results, one for each split, or nil unless all are in.
func (s *Study) Records(t Setup) []Record {
	var records []Record
	for _, key := range s.keys[t] {
		record, ok := s.store.get(key)
		if !ok {
			return nil
		}
		records = append(records, record)
	}
	return records
}

// Kept returns the run of a setup that asks to keep it, or nil if that is yet to finish.
func (s *Study) Kept(t Setup) *train.Run {
	if s.Records(t) == nil {
		return nil
	}
	return s.store.run(s.keys[t][0], keptRun)
}

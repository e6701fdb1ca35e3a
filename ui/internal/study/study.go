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
	Supplies []*Supply

	store *store
	keys  map[Trial][]Key // one for each split; none without the data
	order []Trial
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
	s := &Study{Options: o, store: store, keys: map[Trial][]Key{}}
	for _, e := range o.Experiments {
		for _, cell := range e.Cells {
			if s.Supply(cell.Corpus) == nil {
				supply, err := o.supply(ctx, cell.Corpus, progress)
				if err != nil {
					return nil, err
				}
				s.Supplies = append(s.Supplies, supply)
			}
			if err := s.plan(cell.Trial); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// Supply returns a corpus as it was found, or nil if no experiment asked for it.
func (s *Study) Supply(c *Corpus) *Supply {
	for _, supply := range s.Supplies {
		if supply.Corpus == c {
			return supply
		}
	}
	return nil
}

// Splits is how many splits of a corpus are measured: seeds 1 to that.
func (s *Study) Splits(c *Corpus) int { return min(c.Splits, cmp.Or(s.Scale.Splits, c.Splits)) }

// plan resolves the settings of a trial, and of its baseline, for each split.
func (s *Study) plan(t Trial) error {
	supply := s.Supply(t.Corpus)
	if supply.Data == nil || s.keys[t] != nil {
		return nil
	}
	for split := range s.Splits(t.Corpus) {
		settings, err := s.resolve(t, supply.Data, uint64(split+1))
		if err != nil {
			return fmt.Errorf("%s on %s: %w", t.Model.Title(), t.Corpus.Title, err)
		}
		s.keys[t] = append(s.keys[t], Key{t.Corpus.Name, supply.fingerprint, supply.Train, settings})
	}
	s.order = append(s.order, t)
	if t.Keep {
		return nil
	}
	return s.plan(Trial{Corpus: t.Corpus})
}

func (s *Study) resolve(t Trial, d *data.Dataset, seed uint64) (train.Settings, error) {
	if t.Model == "" {
		return train.Settings{Seed: seed}, nil
	}
	choices := []train.Choice{{Name: "model", Value: string(t.Model)}, {Name: "seed", Value: strconv.FormatUint(seed, 10)}}
	if t.Hidden != (data.Size{}) {
		choices = append(choices, train.Choice{Name: "hidden", Value: t.Hidden.String()})
	}
	if t.Shift > 0 {
		choices = append(choices, train.Choice{Name: "shift", Value: strconv.Itoa(t.Shift)})
	}
	if t.Epochs > 0 {
		choices = append(choices, train.Choice{Name: "epochs", Value: strconv.Itoa(t.Epochs)})
	}
	settings, err := train.Resolve(d, choices...)
	if by := s.Scale.Shorten; by > 1 {
		settings.Epochs = (settings.Epochs + by - 1) / by
	}
	return settings, err
}

// Planned returns a trial's settings for its first split, unless its data is missing.
func (s *Study) Planned(t Trial) (train.Settings, bool) {
	if len(s.keys[t]) == 0 {
		return train.Settings{}, false
	}
	return s.keys[t][0].Settings, true
}

// Records returns a trial's results, one for each split, or nil unless all are in.
func (s *Study) Records(t Trial) []Record {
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

// Kept returns the run of a trial that asks to keep it, or nil if that is yet to finish.
func (s *Study) Kept(t Trial) *train.Run {
	if s.Records(t) == nil {
		return nil
	}
	return s.store.run(s.keys[t][0], keptRun)
}

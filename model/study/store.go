package study

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// formatVersion is that of the records that are written; testdata holds one.
const formatVersion = 1

// firstSampler is that of a record which names none. It has no part in a file's name.
const firstSampler = model.Gibbs

// folder is where a study keeps its results, inside its own folder.
const folder = "jobs"

// The endings of the files that a key can have.
const (
	recordFile = ".json"
	keptRun    = ".npz"
	checkpoint = ".unfinished.npz"
)

// Key is all that a result depends on. A result is used only for an equal key.
type Key struct {
	Benchmark   string         `json:"corpus"`
	Fingerprint string         `json:"fingerprint"`
	Train       int            `json:"train"`    // images; with the benchmark and the seed, it fixes the split
	Settings    train.Settings `json:"settings"` // only the seed, for 1-NN on raw pixels
}

// Record is one measurement on a whole test set.
type Record struct {
	Format int `json:"format"`
	Key
	train.Result
	Parameters int `json:"parameters"`
	// TrainSeconds is the time that one thread spent on training.
	TrainSeconds float64 `json:"train_seconds"`
	// Trouble is set if the run diverged. The figures are then of its last good state.
	Trouble *train.Trouble `json:"trouble,omitzero"`
}

// store is a folder of records, each in a file that is written in one step.
type store struct {
	dir     string
	mu      sync.Mutex
	records map[Key]Record
}

func openStore(out string) (*store, error) {
	s := &store{dir: filepath.Join(out, folder), records: map[Key]Record{}}
	if err := os.MkdirAll(s.dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot keep results in %s: %w", out, err)
	}
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the results so far: %w", err)
	}
	for _, entry := range entries {
		if !strings.HasSuffix(entry.Name(), recordFile) {
			continue
		}
		// A record that cannot be read is measured again.
		var r Record
		content, err := os.ReadFile(filepath.Join(s.dir, entry.Name()))
		if err != nil || json.Unmarshal(content, &r) != nil || r.Format < 1 || r.Accuracy == nil && r.ReconError == nil {
			continue
		}
		if r.Format > formatVersion {
			return nil, fmt.Errorf("%s holds results from a later release of Kronoscope: use that, or another folder", out)
		}
		r.Settings.Preset = train.RenamedPreset(r.Settings.Preset) // no study has used today's default
		if r.Settings.Model != "" {
			r.Settings.Sampler = cmp.Or(r.Settings.Sampler, firstSampler)
		}
		s.records[r.Key] = r
	}
	return s, nil
}

func (s *store) path(k Key, ending string) string {
	if k.Settings.Preset == train.PresetFeatures {
		k.Settings.Preset = train.PresetDefault // its first name, under which stored runs are found
	}
	if k.Settings.Sampler == firstSampler {
		k.Settings.Sampler = ""
	}
	text, _ := json.Marshal(k) // a key holds nothing that JSON cannot
	sum, what := sha256.Sum256(text), "pixels"
	if k.Settings.Model != "" {
		what = fmt.Sprintf("%s-%v-%d", k.Settings.Model, k.Settings.Hidden, k.Settings.Epochs)
	}
	return filepath.Join(s.dir, fmt.Sprintf("%s-%s-seed%d-%x%s", k.Benchmark, what, k.Settings.Seed, sum[:6], ending))
}

func (s *store) get(k Key) (Record, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, ok := s.records[k]
	return r, ok
}

func (s *store) put(r Record) error {
	r.Format = formatVersion
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return err
	}
	if err := data.ReplaceFile(s.path(r.Key, recordFile), bytes.NewBuffer(append(text, '\n'))); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.records[r.Key] = r
	return nil
}

// run returns a key's kept run or checkpoint, or nil if it has none that opens.
func (s *store) run(k Key, ending string) *train.Run {
	r, err := train.Open(s.path(k, ending))
	if err != nil {
		return nil
	}
	return r
}

package explore

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"kronoscope/data"
	"kronoscope/model/train"
)

// formatVersion is that of sweep.json. Every version up to it can be read, and
// testdata holds a folder of each. Version 2 adds folds and the criterion. From
// version 3 on, each cell holds out its own validation images. Before
// version 4, the default preset was that for features.
const formatVersion = 4

const (
	manifestName = "sweep.json"
	resultsName  = "results.csv"
	lockName     = ".sweep.lock"
)

type manifest struct {
	Format int `json:"format"`
	*Sweep
}

var errNotSweep = errors.New("not the folder of a sweep")

// IsFolder reports whether path is the folder of a sweep, even a damaged one.
func IsFolder(path string) bool {
	_, err := os.Stat(filepath.Join(path, manifestName))
	return err == nil
}

// Folder is what a sweep's folder held at one moment. It is immutable.
type Folder struct {
	Dir string
	// Sweep has the values of every grid that has been run here.
	Sweep *Sweep
	// Cells lacks the trials that a search has yet to choose.
	Cells []Cell
	// Warnings name the files that could not be used. Their cells have no run.
	Warnings []string

	seen map[string]cellFile // by file name
}

// cellFile is what the file of a cell or of a trial held when it had this size and time.
type cellFile struct {
	size     int64
	modified time.Time
	run      *train.Run
	trial    trial
	err      error
}

// OpenFolder reads a sweep's folder, which may still be filling. It needs no data.
func OpenFolder(dir string) (*Folder, error) { return (&Folder{Dir: dir}).Refresh() }

// Refresh returns what the folder holds now. It reads only the files that have changed, and returns f if none has.
func (f *Folder) Refresh() (*Folder, error) {
	s, err := readManifest(f.Dir)
	if err != nil {
		return nil, err
	}
	now := &Folder{Dir: f.Dir, Sweep: s, seen: map[string]cellFile{}}
	look := func(name string, read func(path string, file *cellFile)) cellFile {
		path := filepath.Join(f.Dir, name)
		info, err := os.Stat(path)
		if err != nil {
			return cellFile{}
		}
		file, known := f.seen[name]
		if !known || file.size != info.Size() || !file.modified.Equal(info.ModTime()) {
			file = cellFile{size: info.Size(), modified: info.ModTime()}
			read(path, &file)
		}
		now.seen[name] = file
		if file.err != nil {
			now.Warnings = append(now.Warnings, file.err.Error())
		}
		return file
	}
	if s.Ranges == nil {
		now.Cells = s.Cells()
	}
	for _, in := range s.slots() {
		if t := look(in.file(), func(path string, file *cellFile) { file.trial, file.err = s.readTrial(path) }).trial; t.Choices != nil {
			now.Cells = append(now.Cells, s.cellsOf(in, t)...)
		}
	}
	for i, c := range now.Cells {
		now.Cells[i].Run = look(c.File(), func(path string, file *cellFile) { file.run, file.err = s.readCell(path, c) }).run
	}
	if f.Sweep != nil && reflect.DeepEqual(s, f.Sweep) && maps.EqualFunc(now.seen, f.seen, cellFile.same) {
		return f, nil
	}
	return now, nil
}

func (c cellFile) same(other cellFile) bool {
	return c.size == other.size && c.modified.Equal(other.modified)
}

// readCell reads the weights too, so that damage to them shows, but does not keep them.
func (s *Sweep) readCell(path string, c Cell) (*train.Run, error) {
	r, err := train.Open(path)
	if err != nil {
		return nil, err
	}
	belongs := r.Data.Fingerprint == s.Fingerprint && r.Data.Source.Splitting() == s.split(c) && r.Status != train.Interrupted
	belongs = belongs && r.Data.Below.Fingerprint() == s.Below
	for _, choice := range s.choicesOf(c) {
		setting, _ := train.Lookup(choice.Name)
		renamed := choice.Is(train.Preset) && s.oldPresets && train.RenamedPreset(choice.Value) == r.Start.Preset
		belongs = belongs && (setting.Get(r.Start) == choice.Value || renamed)
	}
	for _, change := range r.Changes {
		belongs = belongs && slices.ContainsFunc(s.Plan, func(p train.Change) bool { return p.Choice == change.Choice })
	}
	if !belongs {
		return nil, fmt.Errorf("%s holds another run than this sweep's cell", path)
	}
	return r.WithoutWeights(), nil
}

func readManifest(dir string) (*Sweep, error) {
	path := filepath.Join(dir, manifestName)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is %w: it has no %s", dir, errNotSweep, manifestName)
	} else if err != nil {
		return nil, err
	}
	var version struct{ Format int }
	if json.Unmarshal(text, &version) == nil && version.Format > formatVersion {
		return nil, fmt.Errorf("%s was written by a newer Kronoscope (format %d; this one reads up to %d): upgrade to open it",
			path, version.Format, formatVersion)
	}
	m := manifest{Sweep: &Sweep{}}
	err = json.Unmarshal(text, &m)
	if err == nil {
		err = m.check()
	}
	if err != nil {
		// The error is not wrapped, or a refused value in here would be reported as a mistake in the command line.
		return nil, fmt.Errorf("%s is damaged (%s): delete it and run the sweep again, which keeps the finished cells", path, err.Error())
	}
	if m.Format < 3 {
		m.Source.SplitRules, m.oldFormat = data.FirstRules, true
	}
	m.oldPresets = m.Format < 4
	if m.Format == 3 {
		m.renamePreset()
	}
	return m.Sweep, nil
}

// renamePreset gives an old sweep's preset its present name, if its recipes still exist, so that the sweep can go on.
func (s *Sweep) renamePreset() {
	preset := train.PresetDefault
	if i := slices.IndexFunc(s.Choices, func(c train.Choice) bool { return c.Is(train.Preset) }); i >= 0 {
		preset = s.Choices[i].Value
	}
	if s.axis(train.Preset.Name) < 0 && preset != train.PresetGenerative {
		s.Choices, s.oldPresets = append(s.Choices, train.Preset.To(train.RenamedPreset(preset))), false
		s.Recipe, _ = s.canonical() // it has been checked
	}
}

func (m manifest) check() (err error) {
	if m.Format < 1 || len(m.Axes) == 0 || m.axis(seedAxis) != len(m.Axes)-1 {
		return errors.New("it lacks its format version or its seeds")
	}
	if i := m.axis(foldAxis); i >= 0 && i != len(m.Axes)-2 {
		return errors.New("its folds are out of place")
	}
	m.Recipe, err = m.canonical()
	if err != nil {
		return err
	}
	for i, a := range m.Axes {
		m.Axes[i], err = a.canonical()
		if err != nil {
			return err
		}
	}
	for i, r := range m.Ranges {
		if m.Ranges[i], err = r.canonical(); err != nil {
			return err
		}
	}
	if m.Trials < 0 || (m.Trials == 0) != (m.Ranges == nil) {
		return errors.New("a search needs both ranges and trials")
	}
	return m.checkSize()
}

// withBase gives a sweep that was read from its folder the layers that it stands on, which each of its cells holds.
func (s *Sweep) withBase(dir string) (*Sweep, error) {
	if s.Base.Below().Fingerprint() == s.Below {
		return s, nil
	}
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if r, err := train.Open(filepath.Join(dir, file.Name())); err == nil && r.Data.Below.Fingerprint() == s.Below {
			s = new(*s)
			s.Base = r.Origin().Base()
			return s, nil
		}
	}
	return nil, fmt.Errorf("no cell in %s holds the layers that its sweep stands on: start it again from their run", dir)
}

// claim writes the sweep to dir's sweep.json, or adds its values to the axes that are
// there already. It returns the sweep with its axes in the folder's order, and with
// the folder's criterion unless it has its own.
func (s *Sweep) claim(d *data.Dataset, dir string) (*Sweep, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the sweep's folder: %w", err)
	}
	// Some clusters' file systems have no locks. Shards of one sweep need none,
	// since they all write the same.
	if lock := flock.New(filepath.Join(dir, lockName)); lock.Lock() == nil {
		defer lock.Close()
	}
	old, err := readManifest(dir)
	if errors.Is(err, errNotSweep) {
		var starts []train.Settings
		starts, err = s.starts(d)
		old = new(*s)
		old.RankBy = Purpose(d.Kind, starts...)
	}
	if err != nil {
		return nil, err
	}
	if old.oldFormat {
		return nil, fmt.Errorf("%s holds a sweep of release 0.1, which split the images and validated its cells in another way. "+
			"It still opens and ranks as it did, but new cells could not be compared with its own: choose another folder", dir)
	}
	if old.oldPresets {
		return nil, fmt.Errorf("%s holds a sweep of an earlier release, whose presets had other recipes. "+
			"It still opens and ranks as it did, but new cells could not be compared with its own: choose another folder", dir)
	}
	if difference := s.differsFrom(old); difference != "" {
		return nil, fmt.Errorf("%s holds a different sweep, %s: choose another folder", dir, difference)
	}
	ordered := *s
	ordered.RankBy = cmp.Or(s.RankBy, old.RankBy)
	whole := ordered
	ordered.Axes, whole.Axes = nil, nil
	for _, a := range old.Axes {
		own := s.Axes[s.axis(a.Name)]
		ordered.Axes, whole.Axes = append(ordered.Axes, own), append(whole.Axes, a.joined(own))
	}
	ordered.Ranges, whole.Ranges, whole.Trials = nil, nil, max(s.Trials, old.Trials)
	for _, r := range old.Ranges {
		own := s.Ranges[s.rangeOf(r.Name)]
		ordered.Ranges, whole.Ranges = append(ordered.Ranges, own), append(whole.Ranges, r.joined(own))
	}
	if err := whole.checkJoined(d); err != nil {
		return nil, fmt.Errorf("with the values that %s has already, %w", dir, err)
	}
	return &ordered, writeJSON(filepath.Join(dir, manifestName), manifest{formatVersion, &whole})
}

func writeJSON[T manifest | trial](path string, content T) error {
	text, err := json.MarshalIndent(content, "", "  ")
	if err := cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777)); err != nil {
		return err
	}
	return replace(path, append(text, '\n'))
}

// holdsAllOf reports whether the folder has every cell of s, with the figures that rank it.
func (f *Folder) holdsAllOf(s *Sweep) bool {
	same := *s
	same.Source.SplitRules = f.Sweep.Source.SplitRules
	if same.differsFrom(f.Sweep) != "" {
		return false
	}
	same.Axes = nil
	for _, a := range f.Sweep.Axes {
		same.Axes = append(same.Axes, s.Axes[s.axis(a.Name)])
	}
	return !slices.ContainsFunc(same.Cells(), func(c Cell) bool {
		r := f.seen[c.File()].run
		return r == nil || s.lacksLikelihood(r)
	})
}

// checkJoined refuses values that are sound alone, but not with those that a folder has.
func (s *Sweep) checkJoined(d *data.Dataset) error {
	if err := s.checkSize(); err != nil {
		return err
	}
	if i := s.axis(foldAxis); i >= 0 && checkFolds(s.Axes[i].Values) != nil {
		return checkFolds(s.Axes[i].Values)
	}
	_, err := s.RankedBy(d, s.RankBy)
	return err
}

// differsFrom says how old differs from s, or gives "" if the two can share a folder.
func (s *Sweep) differsFrom(old *Sweep) string {
	names := func(s *Sweep) string {
		var all []string
		for _, a := range s.Axes {
			all = append(all, a.Name)
		}
		for _, r := range s.Ranges {
			all = slices.Insert(all, 0, "a range of "+r.Name)
		}
		slices.Sort(all[:len(all)-1])
		return strings.Join(all, ", ")
	}
	switch {
	case s.Fingerprint != old.Fingerprint:
		return "of other images (" + old.Data + ")"
	case s.Source.Splitting() != old.Source.Splitting():
		return "with another split into training and test images"
	case s.Below != old.Below:
		return "that stands on other layers"
	case names(s) != names(old):
		return "over " + names(old)
	case s.Brief != old.Brief:
		return "whose trials were measured in another way"
	case s.flags() != old.flags():
		return "with " + old.flags() + ", not " + s.flags()
	}
	return ""
}

// replace writes a file atomically, unless it has that content already.
func replace(path string, content []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, content) {
		return nil
	}
	return data.ReplaceFile(path, bytes.NewReader(content))
}

// publish brings results.csv up to date, and returns what the folder holds.
//
// Shards need no lock for this. Each looks at the cells again after it has
// written, and writes again if they have changed. So the last to write has seen
// every cell, or the owner of one that it missed would write after it.
func (f *Folder) publish() (*Folder, error) {
	var written []byte
	for {
		var err error
		f, err = f.Refresh()
		if err != nil {
			return nil, err
		}
		text := f.Results().CSV()
		if bytes.Equal(text, written) {
			return f, nil
		}
		if err := replace(filepath.Join(f.Dir, resultsName), text); err != nil {
			return f, err
		}
		written = text
	}
}

package train

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"kronoscope/data"
	"kronoscope/data/npz"
	"kronoscope/model"
)

// formatVersion is that of the run files that Save writes. Open reads every
// version up to it; testdata holds a file of each.
const formatVersion = 3

const (
	recordName  = "run.json"
	recordLimit = 256 << 20
	arrayLimit  = 1 << 30
)

// record is the run.json member of a run file.
type record struct {
	Format int `json:"format"`
	*Run
}

// ErrNotRun is in the error for a file that is something else than a run file,
// as opposed to a damaged one.
var ErrNotRun = errors.New("not a Kronoscope run file")

// Save writes the run to a .npz file that NumPy opens as it is. The file is
// replaced in one step, so a failure leaves what was there.
func (r *Run) Save(path string) error {
	var content bytes.Buffer
	if err := r.Encode(&content); err != nil {
		return fmt.Errorf("cannot save the run as %s: %w", path, err)
	}
	return data.ReplaceFile(path, &content)
}

// Encode writes what [Run.Save] puts in a file.
func (r *Run) Encode(content io.Writer) error {
	if err := r.checkWhole(); err != nil {
		return err
	}
	archive := zip.NewWriter(content)
	w, err := archive.Create(recordName)
	if err != nil {
		return err
	}
	whole := *r // with empty lists, not nulls
	whole.Changes, whole.Curve = append([]Change{}, r.Changes...), append([]Point{}, r.Curve...)
	if err := json.NewEncoder(w).Encode(record{formatVersion, &whole}); err != nil {
		return err
	}
	for _, a := range slices.Concat(r.Model.Arrays(), r.Data.Below.arrays(), r.Data.arrays(), r.Init.arrays()) {
		if err := npz.Write(archive, a.Name, a.Shape, a.Values); err != nil {
			return err
		}
	}
	return archive.Close()
}

// Open reads a run file. It needs no data.
func Open(path string) (*Run, error) { return open(path, true) }

// OpenRecord is [Open] without the arrays, so the run's Model is nil. It is the
// quick way to list many runs.
func OpenRecord(path string) (*Run, error) { return open(path, false) }

func open(path string, arrays bool) (*Run, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot open the run: %w", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, fmt.Errorf("cannot open the run: %w", err)
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		if !beginsAsRun(file, info) {
			return nil, fmt.Errorf("%s is %w", path, ErrNotRun)
		}
		return nil, fmt.Errorf("%s is damaged, and may have been cut short: %w", path, err)
	}
	r, err := decode(archive, arrays)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return r, nil
}

// Decode reads what [Run.Encode] wrote. Errors call it by the name.
func Decode(name string, content []byte) (*Run, error) {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	r, err := decode(archive, true)
	if err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return r, nil
}

// beginsAsRun reports whether the file's first zip member is the record.
func beginsAsRun(file *os.File, info fs.FileInfo) bool {
	const nameOffset = 30
	name := make([]byte, len(recordName))
	_, err := file.ReadAt(name, nameOffset)
	return !info.IsDir() && err == nil && string(name) == recordName
}

// decode reads a run from an archive. Its errors read on from the file's name.
func decode(archive *zip.Reader, arrays bool) (*Run, error) {
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == recordName })
	if i < 0 {
		return nil, fmt.Errorf("is %w: it has no %s", ErrNotRun, recordName)
	}
	damaged := func(err error) (*Run, error) { return nil, fmt.Errorf("is damaged: %w", err) }
	text, err := npz.ReadMember(archive.File[i], recordLimit)
	if err != nil {
		return damaged(err)
	}
	// A newer format may give other fields other types, so its version is
	// looked at before any complaint about those.
	rec := record{Run: &Run{Start: absentSettings(), Settings: absentSettings()}}
	err = json.Unmarshal(text, &rec)
	if err != nil && rec.Format == 0 {
		var version struct{ Format int }
		_ = json.Unmarshal(text, &version)
		rec.Format = version.Format
	}
	switch {
	case rec.Format > formatVersion:
		return nil, fmt.Errorf("was written by a newer Kronoscope (format %d; this one reads up to %d): upgrade to open it", rec.Format,
			formatVersion)
	case err != nil:
		return damaged(fmt.Errorf("%s: %w", recordName, err))
	case rec.Format < 1:
		return damaged(fmt.Errorf("%s has no format version", recordName))
	}
	r := rec.Run
	r.Data.Kind = cmp.Or(r.Data.Kind, r.Data.unrecordedKind())
	for i, c := range r.Planned { // these alone are kept as they were typed
		r.Planned[i].Choice = c.Stored()
	}
	if rec.Format == 1 {
		r.Data.Source.SplitRules = data.FirstRules
	}
	if rec.Format < 3 {
		r.Start.Preset, r.Settings.Preset = RenamedPreset(r.Start.Preset), RenamedPreset(r.Settings.Preset)
	}
	if err := r.checkRecord(); err != nil {
		return damaged(fmt.Errorf("%s: %s", recordName, err.Error())) // no SettingError: the caller chose nothing
	}
	if arrays {
		all, err := readArrays(archive)
		if err := cmp.Or(err, r.Data.takeLayers(all)); err != nil {
			return damaged(err)
		}
		r.Model, err = model.FromArraysOn(r.Data.Below.highest().model, r.Shape(), all)
		if err == nil {
			err = cmp.Or(r.Data.takeArrays(all), r.Init.takeArrays(all))
		}
		if err != nil {
			return damaged(err)
		}
	}
	return r, nil
}

// RenamedPreset returns today's name for a preset in a file from when the default recipes were those for features.
func RenamedPreset(name string) string {
	if name == PresetDefault {
		return PresetFeatures
	}
	return name
}

func readArrays(archive *zip.Reader) ([]model.Array, error) {
	stored, err := npz.ReadArrays(archive, arrayLimit)
	arrays := make([]model.Array, len(stored))
	for i, a := range stored {
		arrays[i] = model.Array(a)
	}
	return arrays, err
}

// unrecordedKind is the kind of data of a file that does not say. The releases
// that wrote those told super-resolution by its five layers of 10×10.
func (d Data) unrecordedKind() data.Kind {
	if d.Channels == 5 && d.Image == (data.Size{Rows: 10, Cols: 10}) {
		return data.SuperResolution
	}
	return data.Images
}

func (r *Run) checkRecord() error {
	if err := r.Data.checkLayers(); err != nil {
		return err
	}
	if err := errors.Join(r.Start.check(), r.Settings.check(), r.Data.shape(r.Settings).Check()); err != nil {
		return err
	}
	if r.Data.Train < 1 || r.Step < 0 || r.Seen < r.Step || r.Seen > r.total() {
		return fmt.Errorf("step %d, after %d images, is no place in a run of %d epochs of %d", r.Step, r.Seen, r.Settings.Epochs, r.Data.Train)
	}
	if !slices.Contains([]Status{Interrupted, Finished, Diverged}, r.Status) || (r.Status == Diverged) != (r.Trouble != nil) {
		return fmt.Errorf("its status %q is unknown or unexplained", r.Status)
	}
	s := r.Start
	for _, c := range slices.Concat(r.Changes, r.Planned) {
		if err := s.choose([]Choice{c.Choice}); err != nil {
			return err
		}
	}
	return nil
}

package superres

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/data/npz"
	"kronoscope/model/internal/kernel"
)

// Fitted is a [Dictionary] or a [Mixture]: learned in one go, and kept in a file of its own, not as a run.
type Fitted interface {
	Upscaler() Upscaler
	// Save writes a .npz file that NumPy opens as it is. The file is
	// replaced in one step, so a failure leaves what was there.
	Save(path string) error
	Data() string
	Source() data.Source
	Seconds() float64
	Warnings() []string
	Inputs() []string
}

// origin says how something was learned. It is part of the record in its file.
type origin struct {
	Format  int      `json:"format"`
	Name    string   `json:"data"`
	Path    string   `json:"source"`
	LeftOut []string `json:"warnings,omitempty"`
	Seed    uint64   `json:"seed"`
	Took    float64  `json:"train_seconds"`

	inputs []string
}

// Data names the photographs that were learned from.
func (o *origin) Data() string { return o.Name }

// Source says where those photographs lie.
func (o *origin) Source() data.Source { return data.Source{Data: o.Path} }

// Seconds is how long learning took.
func (o *origin) Seconds() float64 { return o.Took }

// Warnings says which photographs could not be learned from.
func (o *origin) Warnings() []string { return o.LeftOut }

// Inputs lists the files that learning read. What was opened from a file has none.
func (o *origin) Inputs() []string { return o.inputs }

// A fileKind is a kind of .npz file: a JSON record, and then arrays.
type fileKind struct {
	noun   string // the record's name, less .json
	format int    // the version that is written; every version up to it is read, and testdata holds a file of each
	limit  int64  // bytes, of the record and of the arrays
}

func (k fileKind) save(path string, record json.RawMessage, arrays ...npz.Array) error {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	w, err := archive.Create(k.noun + ".json")
	if err == nil {
		err = json.NewEncoder(w).Encode(record)
	}
	for _, a := range arrays {
		err = errors.Join(err, npz.Write(archive, a.Name, a.Shape, a.Values))
	}
	if err := errors.Join(err, archive.Close()); err != nil {
		return fmt.Errorf("cannot save the %s as %s: %w", k.noun, path, err)
	}
	return data.ReplaceFile(path, &content)
}

func (k fileKind) isAt(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	return k.recordIn(&archive.Reader) != nil
}

func (k fileKind) recordIn(archive *zip.Reader) *zip.File {
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == k.noun+".json" })
	if i < 0 {
		return nil
	}
	return archive.File[i]
}

// open gives a file's record and arrays to decode, whose error says how the file is damaged.
func (k fileKind) open(path string, decode func(record []byte, arrays []npz.Array) error) error {
	archive, err := zip.OpenReader(path)
	if cause := new(fs.PathError); errors.As(err, &cause) {
		return fmt.Errorf("cannot open the %s: %w", k.noun, err)
	} else if err != nil {
		return fmt.Errorf("%s is no %s, or has been cut short: %w", path, k.noun, err)
	}
	defer archive.Close()
	member := k.recordIn(&archive.Reader)
	if member == nil {
		return fmt.Errorf("%s is no %s: it has no %[2]s.json", path, k.noun)
	}
	damaged := func(err error) error { return fmt.Errorf("%s is damaged: %w", path, err) }
	record, err := npz.ReadMember(member, k.limit)
	if err != nil {
		return damaged(err)
	}
	var about origin
	switch err := json.Unmarshal(record, &about); {
	case about.Format > k.format:
		return fmt.Errorf("%s was written by a newer Kronoscope (format %d; this one reads up to %d): upgrade to open it",
			path, about.Format, k.format)
	case err != nil:
		return damaged(fmt.Errorf("%s: %w", member.Name, err))
	case about.Format < 1:
		return damaged(fmt.Errorf("%s needs a format", member.Name))
	}
	arrays, err := npz.ReadArrays(&archive.Reader, k.limit)
	if err == nil {
		err = decode(record, arrays)
	}
	if err != nil {
		return damaged(err)
	}
	return nil
}

// rowsIn returns the named array with a row for each of up to so many items.
func rowsIn(arrays []npz.Array, name string, most int, shape func(found []int) []int) (kernel.Matrix, error) {
	i := slices.IndexFunc(arrays, func(a npz.Array) bool { return a.Name == name && len(a.Shape) > 1 && len(a.Values) > 0 })
	if i < 0 {
		return kernel.Matrix{}, fmt.Errorf("it has no array %s", name)
	}
	a, rows := arrays[i], arrays[i].Shape[0]
	switch {
	case rows > most:
		return kernel.Matrix{}, fmt.Errorf("%s has %d rows, and the limit is %d", name, rows, most)
	case !slices.Equal(a.Shape, shape(a.Shape)):
		return kernel.Matrix{}, fmt.Errorf("%s has the shape %v, and should have %v", name, a.Shape, shape(a.Shape))
	case !(kernel.MaxAbs(a.Values) <= math.MaxFloat32):
		return kernel.Matrix{}, fmt.Errorf("%s holds a value that is not a finite number", name)
	}
	return kernel.Dense(rows, len(a.Values)/rows, a.Values), nil
}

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

// dictionaryFormat is the version of the files that Save writes. OpenDictionary
// reads every version up to it; testdata holds a file of each.
const dictionaryFormat = 1

const (
	dictionaryMember = "dictionary.json"
	dictionaryLimit  = 16 << 20 // bytes, of the record and of the arrays
)

// dictionaryRecord is the JSON member of a dictionary's file.
type dictionaryRecord struct {
	Format   int      `json:"format"`
	Data     string   `json:"data"`
	Source   string   `json:"source"`
	Warnings []string `json:"warnings,omitempty"`
	Epochs   int      `json:"epochs"`
	Seed     uint64   `json:"seed"`
	Lambda   float32  `json:"lambda"` // for coding a patch's features
	Seconds  float64  `json:"train_seconds"`
}

// Save writes the dictionary to a .npz file that NumPy opens as it is. The file is
// replaced in one step, so a failure leaves what was there.
func (d *Dictionary) Save(path string) error {
	var content bytes.Buffer
	if err := d.encode(zip.NewWriter(&content)); err != nil {
		return fmt.Errorf("cannot save the dictionary as %s: %w", path, err)
	}
	return data.ReplaceFile(path, &content)
}

func (d *Dictionary) encode(archive *zip.Writer) error {
	w, err := archive.Create(dictionaryMember)
	if err != nil {
		return err
	}
	about := d.about
	about.Format = dictionaryFormat
	return errors.Join(
		json.NewEncoder(w).Encode(about),
		npz.Write(archive, "features", featuresShape(d.Atoms()), d.features.Data),
		npz.Write(archive, "residuals", residualsShape(d.Atoms()), d.residuals.Data),
		archive.Close(),
	)
}

func featuresShape(atoms int) []int  { return []int{atoms, layers - 1, atomSide, atomSide} }
func residualsShape(atoms int) []int { return []int{atoms, atomSide, atomSide} }

// IsDictionary tells a dictionary's file from a run, a photograph or anything else.
func IsDictionary(path string) bool {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return false
	}
	defer archive.Close()
	return recordOf(&archive.Reader) != nil
}

func recordOf(archive *zip.Reader) *zip.File {
	i := slices.IndexFunc(archive.File, func(f *zip.File) bool { return f.Name == dictionaryMember })
	if i < 0 {
		return nil
	}
	return archive.File[i]
}

// OpenDictionary reads what [Dictionary.Save] wrote. It needs no photographs.
func OpenDictionary(path string) (*Dictionary, error) {
	archive, err := zip.OpenReader(path)
	if cause := new(fs.PathError); errors.As(err, &cause) {
		return nil, fmt.Errorf("cannot open the dictionary: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("%s is no dictionary, or has been cut short: %w", path, err)
	}
	defer archive.Close()
	d, err := decodeDictionary(&archive.Reader)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return d, nil
}

// decodeDictionary's errors are worded to follow the file's name.
func decodeDictionary(archive *zip.Reader) (*Dictionary, error) {
	member := recordOf(archive)
	if member == nil {
		return nil, fmt.Errorf("is no dictionary of sparse coding: it has no %s", dictionaryMember)
	}
	damaged := func(err error) (*Dictionary, error) { return nil, fmt.Errorf("is damaged: %w", err) }
	text, err := npz.ReadMember(member, dictionaryLimit)
	if err != nil {
		return damaged(err)
	}
	d := new(Dictionary)
	err = json.Unmarshal(text, &d.about)
	switch format := d.about.Format; {
	case format > dictionaryFormat:
		return nil, fmt.Errorf("was written by a newer Kronoscope (format %d; this one reads up to %d): upgrade to open it",
			format, dictionaryFormat)
	case err != nil:
		return damaged(fmt.Errorf("%s: %w", dictionaryMember, err))
	case format < 1 || d.about.Lambda <= 0:
		return damaged(fmt.Errorf("%s needs a format and a lambda above 0", dictionaryMember))
	}
	arrays, err := npz.ReadArrays(archive, dictionaryLimit)
	if err != nil {
		return damaged(err)
	}
	d.features, err = atomsIn(arrays, "features", featuresShape)
	if err != nil {
		return damaged(err)
	}
	asManyAtoms := residualsShape(d.Atoms())
	d.residuals, err = atomsIn(arrays, "residuals", func(int) []int { return asManyAtoms })
	if err != nil {
		return damaged(err)
	}
	return d, nil
}

// atomsIn returns the named array with a row for each atom.
func atomsIn(arrays []npz.Array, name string, shape func(atoms int) []int) (kernel.Matrix, error) {
	i := slices.IndexFunc(arrays, func(a npz.Array) bool { return a.Name == name && len(a.Shape) > 0 })
	if i < 0 {
		return kernel.Matrix{}, fmt.Errorf("it has no array %s", name)
	}
	a, atoms := arrays[i], arrays[i].Shape[0]
	switch {
	case atoms > mostAtoms:
		return kernel.Matrix{}, fmt.Errorf("it has %d atoms, and the limit is %d", atoms, mostAtoms)
	case !slices.Equal(a.Shape, shape(atoms)):
		return kernel.Matrix{}, fmt.Errorf("%s has the shape %v, and should have %v", name, a.Shape, shape(atoms))
	case !(kernel.MaxAbs(a.Values) <= math.MaxFloat32):
		return kernel.Matrix{}, fmt.Errorf("%s holds a value that is not a finite number", name)
	}
	return kernel.Dense(atoms, len(a.Values)/atoms, a.Values), nil
}

package superres

import (
	"encoding/json"
	"errors"

	"kronoscope/data/npz"
)

var dictionaryFile = fileKind{noun: "dictionary", format: 1, limit: 16 << 20}

// dictionaryRecord is the JSON member of a dictionary's file.
type dictionaryRecord struct {
	origin
	Passes int     `json:"epochs"`
	Lambda float32 `json:"lambda"` // for coding a patch's features
}

// Save writes the dictionary as [Fitted] says.
func (d *Dictionary) Save(path string) error {
	record, err := json.Marshal(d.dictionaryRecord)
	if err != nil {
		return err
	}
	return dictionaryFile.save(path, record,
		npz.Array{Name: "features", Shape: featuresShape(d.Atoms()), Values: d.features.Data},
		npz.Array{Name: "residuals", Shape: residualsShape(d.Atoms()), Values: d.residuals.Data})
}

func featuresShape(atoms int) []int  { return []int{atoms, layers - 1, atomSide, atomSide} }
func residualsShape(atoms int) []int { return []int{atoms, atomSide, atomSide} }

// OpenDictionary reads what [Dictionary.Save] wrote. It needs no photographs.
func OpenDictionary(path string) (*Dictionary, error) {
	d := new(Dictionary)
	err := dictionaryFile.open(path, func(record []byte, arrays []npz.Array) (err error) {
		if json.Unmarshal(record, &d.dictionaryRecord) != nil || d.Lambda <= 0 {
			return errors.New("dictionary.json needs its epochs and a lambda above 0")
		}
		d.features, err = rowsIn(arrays, "features", mostAtoms, func(found []int) []int { return featuresShape(found[0]) })
		if err != nil {
			return err
		}
		d.residuals, err = rowsIn(arrays, "residuals", mostAtoms, func([]int) []int { return residualsShape(d.Atoms()) })
		return err
	})
	if err != nil {
		return nil, err
	}
	return d, nil
}

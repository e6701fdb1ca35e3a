package superres

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"kronoscope/data/npz"
	"kronoscope/model/internal/kernel"
)

// A mixture's file leaves out its views, bandLimits and detailWeights, so a change to those is a new format.
var mixtureFile = fileKind{noun: "mixture", format: 1, limit: 256 << 20}

// Save writes the mixture as [Fitted] says.
func (m *Mixture) Save(path string) error {
	record, err := json.Marshal(m.origin)
	if err != nil {
		return err
	}
	var arrays []npz.Array
	for i, r := range m.rounds {
		add := func(name string, values []float32, shape ...int) {
			arrays = append(arrays, npz.Array{Name: ofRound(name, i), Shape: shape, Values: values})
		}
		var W, sigma []float32
		for _, e := range r.experts {
			W, sigma = append(W, e.W.Data...), append(sigma, e.sigma[:]...)
		}
		add("families", r.families.Data, r.families.Rows, r.side, r.side)
		add("members", r.members.Data, len(r.experts), r.side, r.side)
		add("W", W, len(r.experts), r.experts[0].W.Rows, r.area()+detailArea)
		add("sigma", sigma, len(r.experts), 2)
	}
	return mixtureFile.save(path, record, arrays...)
}

func ofRound(name string, i int) string { return fmt.Sprintf("%s_%d", name, i+1) }

// OpenMixture reads what [Mixture.Save] wrote. It needs no photographs.
func OpenMixture(path string) (*Mixture, error) {
	m := new(Mixture)
	err := mixtureFile.open(path, func(record []byte, arrays []npz.Array) error {
		for i, v := range views {
			m.rounds = append(m.rounds, &round{view: v})
			if err := m.rounds[i].decode(arrays, i); err != nil {
				return err
			}
		}
		return json.Unmarshal(record, &m.origin)
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (r *round) decode(arrays []npz.Array, i int) error {
	const mostExperts = mostFamilies * bands * mostMembers
	filters, values := func(found []int) []int { return []int{found[0], r.side, r.side} }, r.area()+detailArea
	families, noFamilies := rowsIn(arrays, ofRound("families", i), mostFamilies, filters)
	members, noMembers := rowsIn(arrays, ofRound("members", i), mostExperts, filters)
	W, noW := rowsIn(arrays, ofRound("W", i), mostExperts, func(found []int) []int { return []int{members.Rows, found[1], values} })
	sigma, noSigma := rowsIn(arrays, ofRound("sigma", i), mostExperts, func([]int) []int { return []int{members.Rows, 2} })
	if err := cmp.Or(noFamilies, noMembers, noW, noSigma); err != nil {
		return err
	}
	r.setFamilies(families, r.view)
	switch {
	case members.Rows%r.groups() != 0:
		return fmt.Errorf("its %d experts do not divide into %d groups", members.Rows, r.groups())
	case slices.Min(sigma.Data) <= 0:
		return errors.New("a sigma is not above 0")
	}
	r.members = members
	for from, each := 0, members.Rows/r.groups(); from < members.Rows; from += each {
		r.columns = append(r.columns, transpose(members.Slice(from, from+each)))
	}
	for k := range members.Rows {
		e := expert{kernel.Dense(W.Cols/values, values, W.Row(k)), [2]float32(sigma.Row(k))}
		mean, err := e.conditionalMean()
		if err != nil {
			return err
		}
		r.experts, r.maps = append(r.experts, e), append(r.maps, mean)
	}
	return nil
}

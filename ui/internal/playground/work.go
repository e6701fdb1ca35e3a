package playground

import (
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"kronoscope/model/toy"
)

// Work is what a user has made of a machine, to be handed in and measured again. It does not change.
type Work struct{ workFile }

type workFile struct {
	Machine  string        `json:"machine"`
	Seed     uint64        `json:"seed"`
	Weights  toy.Weights   `json:"weights,omitzero"`
	Patterns []toy.Pattern `json:"patterns,omitempty"` // that the memory stores
	RBM      bool          `json:"rbm,omitempty"`
}

// WorkOf returns the work on a script's machine. It is the same pointer while that does not change.
func (m *Machines) WorkOf(s Script) *Work {
	w := &Work{workFile{Machine: s.name, Seed: m.seed()}}
	if s.current(m).save(w); !reflect.DeepEqual(w, m.handed) {
		m.handed = w
	}
	return m.handed
}

// Seed is that of the machines on which it was done.
func (w *Work) Seed() uint64 { return w.workFile.Seed }

// Encode writes it as JSON.
func (w *Work) Encode(to io.Writer) error { return json.NewEncoder(to).Encode(w.workFile) }

// DecodeWork reads what [Work.Encode] wrote, and checks that it fits its machine.
func DecodeWork(text []byte) (*Work, error) {
	w := new(Work)
	if err := json.Unmarshal(text, &w.workFile); err != nil {
		return nil, err
	}
	s, err := Parse(w.Machine, "")
	if err != nil {
		return nil, err
	}
	return w, s.fresh(new(Machines)).load(w)
}

// Measure gives a figure of some work, on the patterns or points that the script chooses,
// at a temperature of 1 and with no clamps. It may be called on any goroutine.
func (s Script) Measure(w *Work, figure string) (float64, error) {
	at := slices.IndexFunc(Figures, func(f Figure) bool { return f.Name == figure && f.Measured })
	if at < 0 || w.Machine != s.name || !strings.HasPrefix(figure, s.name) {
		return 0, fmt.Errorf("%s cannot be measured from work on the machine %q", figure, w.Machine)
	}
	m := &Machines{Seed: w.Seed()}
	set := s.fresh(m)
	for _, a := range s.actions {
		_ = set.do(a) // they were tried when read
	}
	if err := set.load(w); err != nil {
		return 0, err
	}
	err := set.measure()
	return Figures[at].Of(m), err
}

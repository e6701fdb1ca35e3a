package playground

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"kronoscope/model/toy"
	"kronoscope/ui/internal/jobs"
)

// The size of the memory's patterns, and how many it may be given.
const (
	padSide      = 10
	padPixels    = padSide * padSide
	MostPatterns = 60
)

// Memory is some stored patterns, and a pad on which to try the recall of one.
type Memory struct {
	// RBM puts an RBM in the place of Hopfield's memory.
	RBM bool

	seed     uint64
	rng      *rand.Rand
	patterns []toy.Pattern // of which the first are stored; the user's own come before the ready-made ones that are not
	stored   int
	revision int // of those that are stored
	store    jobs.Measurement[storeKey, *store]

	pad    toy.Pattern
	target toy.Pattern // that the pad was made from; nil if none
	asked  bool        // for a recall, which waits for the store
	fall   *fall       // the latest recall, until the pad or the memory changes
	shown  int         // flips of it
	last   time.Time   // when one was shown

	capacities     *capacities
	wantsCapacity  bool
	awaitsCapacity bool // a script does
}

type storeKey struct {
	revision int
	rbm      bool
}

// A store is a memory with what it makes of its own patterns. It does not change.
type store struct {
	toy.Memory // nil if there are no patterns
	name       string
	patterns   []toy.Pattern
	trial      toy.Trial
}

// A fall is a recall from start to end. It does not change.
type fall struct {
	in       *store
	flips    []int
	energies []float64 // before the first flip, and after each
}

func newMemory(seed uint64, c *capacities) *Memory {
	m := &Memory{seed: seed, rng: toy.NewRand(seed, 0), patterns: drawings(), stored: 3, capacities: c}
	for len(m.patterns) < MostPatterns {
		m.patterns = append(m.patterns, toy.RandomPattern(padPixels, m.rng))
	}
	m.Pick(0)
	return m
}

// Stored counts the patterns in the memory.
func (m *Memory) Stored() int { return m.stored }

// SetStored stores the first so many patterns. Those that are left out, drawn ones too, come back with a larger number.
func (m *Memory) SetStored(n int) {
	if n != m.stored {
		m.stored, m.revision = n, m.revision+1
	}
}

// Forget stores nothing, and clears the pad for the user's own patterns.
func (m *Memory) Forget() {
	m.SetStored(0)
	m.Clear()
}

// StorePad adds the pad to the stored patterns.
func (m *Memory) StorePad() error {
	same := func(p toy.Pattern) bool { return slices.Equal(p, m.pad) }
	switch {
	case slices.ContainsFunc(m.patterns[:m.stored], same):
		return errors.New("this pattern is stored already: draw another")
	case m.stored == MostPatterns:
		return errors.New("the memory takes no more patterns: store fewer first")
	}
	m.patterns, m.target = slices.Insert(slices.DeleteFunc(slices.Clone(m.patterns), same), m.stored, m.pad), m.pad
	m.SetStored(m.stored + 1)
	return nil
}

func (m *Memory) setPad(p toy.Pattern) { m.pad, m.fall, m.asked = p, nil, false }

// Pick puts a pattern on the pad.
func (m *Memory) Pick(index int) {
	m.target = m.patterns[index]
	m.setPad(m.target)
}

// Clear turns every pixel of the pad off, to draw on.
func (m *Memory) Clear() {
	m.target = nil
	m.setPad(make(toy.Pattern, padPixels))
}

// Noise fills the pad at random.
func (m *Memory) Noise() {
	m.target = nil
	m.setPad(toy.RandomPattern(padPixels, m.rng))
}

// UsualDamage is the share of the pixels that a click damages.
const UsualDamage = 0.2

// Damage flips a share of the pad's pixels.
func (m *Memory) Damage(share float64) { m.setPad(m.pad.Damaged(share, m.rng)) }

// Cut turns the lower half of the pad off.
func (m *Memory) Cut() { m.setPad(slices.Concat(m.pad[:padPixels/2], make(toy.Pattern, padPixels/2))) }

// On reports whether a pixel of the pad is.
func (m *Memory) On(row, col int) bool { return m.pad[row*padSide+col] == 1 }

// Paint turns a pixel of the pad on or off.
func (m *Memory) Paint(row, col int, on bool) {
	if m.On(row, col) != on {
		m.setPad(m.pad.Flipped(row*padSide + col))
	}
}

// Recall lets the pad fall into a valley of the energy, over the next frames.
func (m *Memory) Recall() error {
	if m.stored == 0 {
		return errors.New("nothing is stored: draw a pattern and store it, or move the slider")
	}
	m.fall, m.asked = nil, true
	return nil
}

// Recalling reports whether that is under way.
func (m *Memory) Recalling() bool { return m.asked || m.fall != nil && m.shown < len(m.fall.flips) }

// Stop leaves the pad as far as it has fallen.
func (m *Memory) Stop() { m.setPad(m.pad) }

// WantCapacity has the capacities measured, which takes some seconds.
func (m *Memory) WantCapacity() { m.wantsCapacity = true }

func (m *Memory) key() storeKey { return storeKey{m.revision, m.RBM} }

func (m *Memory) work(f frame) {
	const flipEvery = 70 * time.Millisecond
	key, patterns, seed := m.key(), m.patterns[:m.stored], m.seed
	m.store.Follow(f.queue, key, func(context.Context, int) (*store, error) { return newStore(patterns, key.rbm, seed) })
	if !m.store.Has(key) {
		m.fall = nil
		return
	}
	if m.wantsCapacity {
		m.capacities.follow(f.queue)
	}
	if in := m.store.Value; m.asked && in.Memory != nil {
		m.fall, m.shown, m.last = in.recall(m.pad, m.rng), 0, f.now
	}
	m.asked = false
	for m.Recalling() && (f.hurry || f.now.Sub(m.last) >= flipEvery) {
		m.pad, m.shown, m.last = m.pad.Flipped(m.fall.flips[m.shown]), m.shown+1, f.now
	}
}

func (m *Memory) busy() bool {
	return m.Recalling() || !m.store.Has(m.key()) || m.awaitsCapacity && m.capacities.measured() < len(m.capacities)
}

// newStore returns one with no memory on an error.
func newStore(patterns []toy.Pattern, rbm bool, seed uint64) (*store, error) {
	s := &store{name: "Hopfield's memory", patterns: patterns}
	switch {
	case len(patterns) == 0:
		return s, nil
	case rbm:
		trained, err := toy.NewRBM(patterns, seed)
		if err != nil {
			return s, err
		}
		s.Memory, s.name = trained, "The RBM"
	default:
		s.Memory = toy.NewHopfield(patterns)
	}
	s.trial = toy.Try(s.Memory, patterns, toy.NewRand(seed, 1))
	return s, nil
}

func (s *store) recall(from toy.Pattern, rng *rand.Rand) *fall {
	f := &fall{in: s, flips: toy.Recall(s.Memory, from, rng)}
	for n := range len(f.flips) + 1 {
		f.energies = append(f.energies, s.Energy(from.Flipped(f.flips[:n]...)))
	}
	return f
}

func (m *Memory) do(a action) error {
	return a.among([]verb{
		whole("store", 1, MostPatterns, m.SetStored), whole("pick", 1, m.stored, func(n int) { m.Pick(n - 1) }),
		plain("cut", m.Cut), plain("noise", m.Noise), plain("invert", func() { m.Damage(1) }), plain("recall", func() { m.asked = true }),
		plain("hopfield", func() { m.RBM = false }), plain("rbm", func() { m.RBM = true }),
		{"keep", func(action) error { return m.StorePad() }},
		plain("capacity", func() { m.wantsCapacity, m.awaitsCapacity = true, true }),
		{"damage", func(a action) error {
			if len(a.rest) == 0 {
				m.Damage(UsualDamage)
				return nil
			}
			return whole(a.word, 0, 100, func(percent int) { m.Damage(float64(percent) / 100) }).do(a)
		}},
	})
}

func (m *Memory) save(w *Work) {
	w.Patterns, w.RBM = m.patterns[:m.stored], m.RBM
}

func (m *Memory) load(w *Work) error {
	notBinary := func(pixel float32) bool { return pixel != 0 && pixel != 1 }
	misfit := func(p toy.Pattern) bool { return len(p) != padPixels || slices.ContainsFunc(p, notBinary) }
	if len(w.Patterns) > MostPatterns || slices.ContainsFunc(w.Patterns, misfit) {
		return fmt.Errorf("the memory takes up to %d patterns of %d pixels, each 0 or 1", MostPatterns, padPixels)
	}
	m.patterns, m.stored, m.RBM = w.Patterns, len(w.Patterns), w.RBM
	return nil
}

func (m *Memory) measure() (err error) {
	m.store.Value, err = newStore(m.patterns[:m.stored], m.RBM, m.seed)
	return err
}

var memoryFigures = []Figure{
	{Name: "memory-stored", Measured: true, Of: func(m *Machines) float64 { return float64(m.Memory().stored) }},
	{Name: "memory-hopfield", Measured: true, Of: func(m *Machines) float64 {
		if m.Memory().RBM {
			return 0
		}
		return 1
	}},
	{Name: "memory-recalled", Share: true, Measured: true, Of: ofMemory(func(v MemoryView) float64 { return v.store.trial.Share })},
	{Name: "memory-wrong", Of: ofMemory(MemoryView.wrong)},
	{Name: "memory-energy", Of: ofMemory(func(v MemoryView) float64 { return v.store.Energy(v.pad) })},
	{Name: "memory-drop", Of: ofMemory(func(v MemoryView) float64 { return v.energies()[0] - v.store.Energy(v.pad) })},
	{Name: "memory-capacity", Of: func(m *Machines) float64 { return m.capacities[largeHopfield].Value.Limit() }},
}

func ofMemory(of func(MemoryView) float64) func(*Machines) float64 {
	return func(m *Machines) float64 {
		if v := m.Memory().View(); v.holds() {
			return of(v)
		}
		return math.NaN()
	}
}

package teach

import (
	"fmt"
	"slices"

	"kronoscope/model"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// A chainState is one state of the Gibbs chain.
type chainState struct {
	step int
	x    []float32
}

const (
	shownStates = 5
	runaway     = 1e4 // a pixel this bright ends the chain, well before it overflows
)

// StepChain draws the hidden layer given the chain's image, and then a new image.
func (t *TryIt) StepChain(m *model.Model) {
	if !m.Shape().Generates() || t.ranAway() {
		t.Running = false
		return
	}
	recent := t.recent()
	last := recent[len(recent)-1]
	next := chainState{last.step + 1, m.Gibbs(last.x, uint64(last.step))}
	t.gap = nil // whose completions have the chain's place
	t.chain = slices.Concat(recent[max(0, len(recent)-shownStates+1):], []chainState{next})
	t.edits++
}

// ResetChain stops the chain, and puts it back at the image.
func (t *TryIt) ResetChain() {
	t.chain, t.Running, t.gap = nil, false, nil
	t.edits++
}

func (t *TryIt) recent() []chainState {
	if t.chain == nil {
		return []chainState{{0, t.centred().x}}
	}
	return t.chain
}

func (t *TryIt) ranAway() bool {
	return t.chain != nil && !(picture.Norm(t.chain[len(t.chain)-1].x) < runaway)
}

func (t *TryIt) drawChain(m *model.Model) picture.Titled {
	g := picture.Gallery{Rows: []picture.GalleryRow{{Label: "drawn"}, {Label: "rebuilt"}}}
	for _, l := range t.recent() {
		g.Columns = append(g.Columns, picture.GalleryColumn{
			Images: []picture.Matrix{t.image(l.x), t.image(m.Reconstruct(l.x))}, Caption: words.Count(l.step),
		})
	}
	return picture.Titled{Title: "Chain", Picture: g, Caption: t.stability(m)}
}

// stability says whether the chain has anything to settle to.
func (t *TryIt) stability(m *model.Model) string {
	switch gain := m.LoopGain(); {
	case t.ranAway():
		return fmt.Sprintf("Loop gain %.3f: it ran away, and was stopped.", gain)
	case gain >= 1:
		return fmt.Sprintf("Loop gain %.3f ≥ 1: it grows without end.", gain)
	case gain > 0:
		return fmt.Sprintf("Loop gain %.3f < 1: it settles to one Gaussian.", gain)
	}
	return "Each step draws Y given X, then X given Y."
}

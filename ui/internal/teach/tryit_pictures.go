package teach

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"kronoscope/model"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// fine is how many places the pointer can take across one pixel of the image.
const fine = 8

const severalLayers = picture.Message("This model has several layers of features, so no single image can be tried on it.")

func (t *TryIt) image(pixels []float32) picture.Matrix {
	return picture.Matrix{Rows: t.shape.Image.Rows, Cols: t.shape.Image.Cols, Data: pixels}
}

// PlaceAt gives the place in the image, in pixels, that a spot of [Pass.DrawSteps] is on, if it is.
func (*TryIt) PlaceAt(spot picture.Spot) (picture.Point, bool) {
	return picture.Point{X: (float64(spot.Col) + 0.5) / fine, Y: (float64(spot.Row) + 0.5) / fine}, spot.Part == 0
}

// UnitAt gives the hidden unit that a spot of [Pass.DrawSteps] is on, if it is.
func (t *TryIt) UnitAt(spot picture.Spot) (int, bool) {
	part := 1
	if t.shape.Has("U") || t.shape.Layers() > 1 { // UX, or the layer below, comes between
		part++
	}
	if t.centring() {
		part++
	}
	return spot.Row*t.shape.Hidden.Cols + spot.Col, spot.Part == part
}

// DrawSteps pictures the image's way from X to the reconstruction and the classes, whichever the model has.
func (p *Pass) DrawSteps() picture.Titled {
	t := picture.Titled{Title: "Stages", Picture: severalLayers}
	if p.hidden == nil {
		return t
	}
	shape := p.state.shape
	steps := []picture.LabelledMatrix{p.inputStep()}
	if p.pad != nil {
		pad := steps[0]
		pad.Heading, pad.Values = "Pad", p.state.image(p.pad)
		steps[0].Heading, steps[0].Note = "Centred, X", "placed like the data"
		steps = []picture.LabelledMatrix{pad, steps[0]}
	}
	if shape.Layers() > 1 {
		steps = append(steps, p.belowStep())
	} else if shape.Has("U") {
		steps = append(steps, p.mixedStep())
	}
	steps = append(steps, p.hiddenStep())
	if shape.Reconstructs() {
		steps = append(steps, p.outputStep())
	}
	if shape.Predicts() {
		steps = append(steps, p.classStep())
	}
	grid := picture.Grid{Cols: len(steps)}
	for i, s := range steps {
		s.Follows, s.Frame = i > 0, [2]int{shape.Image.Rows, shape.Image.Cols}
		grid.Pictures = append(grid.Pictures, s)
	}
	t.Picture = grid
	multiplications := 0
	for _, layer := range p.model.Layers() {
		multiplications += Multiplications(layer.Shape())
	}
	t.Caption = words.Count(multiplications) + " multiplications lead from X to Y. "
	if p.onPrincipalAxes {
		t.Caption += "Y is shown in the filter bank's main patterns. "
	}
	if shape = shape.Top(); shape.Has("U") && products(shape) > 1 {
		t.Caption += "Y sums " + summed(shape) + ", each with its own U and V. "
	}
	if shape.Has("Sigma") {
		t.Caption += "X is standardised and divided by σ² on its way in."
	}
	return t
}

// products counts the UXVᵀ that the hidden layer sums.
func products(shape model.Shape) int { return max(shape.Terms, 1) * max(shape.Channels, 1) }

// summed says what those are.
func summed(shape model.Shape) string {
	var parts []string
	if shape.Terms > 1 {
		parts = append(parts, fmt.Sprintf("%d terms", shape.Terms))
	}
	if shape.Colour {
		parts = append(parts, "brightness and two layers of colour")
	}
	return strings.Join(parts, " for each of ")
}

func (p *Pass) mixedStep() picture.LabelledMatrix {
	shape := p.state.shape
	s := picture.LabelledMatrix{
		Heading: "Rows mixed, UX", Values: p.rowsMixed(), Note: fmt.Sprintf("%d rows mixed into %d", shape.Image.Rows, shape.Hidden.Rows),
	}
	if n := products(shape); n > 1 {
		s.Note = fmt.Sprintf("the first of %d", n)
	}
	return s
}

// belowStep shows what the top of a stack is given.
func (p *Pass) belowStep() picture.LabelledMatrix {
	top := p.state.shape.Top()
	s := picture.LabelledMatrix{
		Heading: fmt.Sprint("Layer ", p.state.shape.Layers()-1), Note: words.Size(top.Image) + ", fixed",
		Values: picture.Matrix{Rows: top.Image.Rows, Cols: top.Image.Cols, Data: p.model.Input(p.state.x)},
	}
	if !top.Signed {
		s.Scale = picture.Chances
	}
	return s
}

func (p *Pass) inputStep() picture.LabelledMatrix {
	t := &p.state
	s := picture.LabelledMatrix{Heading: "Image, X", Values: t.image(t.x), Scale: picture.Pixels, Fine: fine, Note: "your drawing"}
	switch damage := t.ImageError(); {
	case damage > 0:
		s.Note = fmt.Sprintf("%.2f from the original", damage)
	case t.class != "":
		s.Note = fmt.Sprintf("image %s (%s)", words.Count(t.index+1), t.class)
	case t.blank():
		s.Note = "draw here"
	}
	return s
}

func (p *Pass) hiddenStep() picture.LabelledMatrix {
	shape := p.state.shape
	K, L := shape.Hidden.Rows, shape.Hidden.Cols
	s := picture.LabelledMatrix{
		Heading: "Hidden, Y", Values: picture.Matrix{Rows: K, Cols: L, Data: p.hidden}, Marked: p.state.Unit + 1,
		Note: fmt.Sprintf("%d×%d chances", K, L), Scale: picture.Chances,
	}
	if shape.Linear() {
		s.Note, s.Scale, s.Extreme = fmt.Sprintf("%d×%d numbers", K, L), picture.Scale{}, picture.Extreme(p.free)
	}
	if n := len(p.state.held); n > 0 {
		s.Note = fmt.Sprintf("%d×%d, with %d held", K, L, n)
	}
	return s
}

func (p *Pass) outputStep() picture.LabelledMatrix {
	t, again := &p.state, p.model.Visible(p.hidden)
	s := picture.LabelledMatrix{Heading: "Rebuilt, X′", Values: t.image(again), Scale: picture.Pixels, Note: "reconstruction"}
	if e := t.errorOf(again); t.ImageError() > 0 {
		s.Note = fmt.Sprintf("%.2f from the original", e)
	} else if !math.IsNaN(e) {
		s.Note = fmt.Sprintf("error %.2f", e)
	}
	return s
}

func ranked(classes []string, P []float32) picture.Probabilities {
	o := picture.Probabilities{Names: classes, P: P}
	for class := range o.P {
		o.Order = append(o.Order, class)
	}
	slices.SortStableFunc(o.Order, func(a, b int) int { return cmp.Compare(o.P[b], o.P[a]) })
	return o
}

func (p *Pass) classStep() picture.LabelledMatrix {
	o := ranked(p.classes, p.probabilities())
	return picture.LabelledMatrix{Heading: "Class chances", Instead: o, Note: "most likely: " + p.classes[o.Order[0]]}
}

// DrawFilter pictures the hidden unit in hand: its filter, and what it does.
func (p *Pass) DrawFilter() picture.Titled {
	t := &p.state
	L := t.shape.Hidden.Cols
	titled := picture.Titled{Title: "Unit", Picture: severalLayers}
	if p.hidden == nil {
		return titled
	}
	filter := picture.LabelledMatrix{
		Heading: fmt.Sprintf("%s (%d, %d)", filterName(p.onPrincipalAxes), t.Unit/L+1, t.Unit%L+1), Values: t.image(p.filter),
		Note: "value " + words.Number(float64(p.hidden[t.Unit]), 2),
	}
	if _, held := t.held[t.Unit]; held {
		filter.Note = fmt.Sprintf("held at %s, from %s", words.Number(float64(p.hidden[t.Unit]), 2),
			words.Number(float64(p.free[t.Unit]), 2))
	}
	effect := picture.LabelledMatrix{
		Heading: "Change in X′", Frame: [2]int{filter.Values.Rows, filter.Values.Cols},
		Instead: picture.Message("Drag a unit of Y to see it."),
	}
	if !t.shape.Reconstructs() {
		effect = p.votes(effect)
	} else if len(t.held) > 0 {
		change := picture.Difference(p.model.Visible(p.hidden), p.model.Visible(p.free))
		effect.Instead, effect.Values = nil, t.image(change)
		effect.Note = "up to ±" + words.Number(float64(picture.Extreme(change)), 2)
		if !t.shape.HiddenUnits().Bounded() { // a binary unit moves too little for a fixed scale
			effect.Extreme = 1
		}
	}
	titled.Picture = picture.Grid{Cols: 2, Pictures: []picture.Picture{filter, effect}}
	return titled
}

// votes shows softmax(P) at the unit in hand: which classes gain when it turns on.
func (p *Pass) votes(s picture.LabelledMatrix) picture.LabelledMatrix {
	P, votes, sum := p.array("P"), make([]float32, len(p.classes)), float32(0)
	for class := range votes {
		votes[class] = float32(math.Exp(float64(min(80, P[class*len(p.hidden)+p.state.Unit]))))
		sum += votes[class]
	}
	for class := range votes {
		votes[class] /= sum
	}
	s.Heading, s.Note, s.Instead = "Its vote", "when it is on", ranked(p.classes, votes)
	return s
}

// DrawChainOrEvidence pictures the Gibbs chain or, for a model that has none, the evidence for its likeliest classes.
func (p *Pass) DrawChainOrEvidence() picture.Titled {
	switch {
	case p.hidden == nil:
		return picture.Titled{Title: "Chain", Picture: severalLayers}
	case p.state.shape.Generates():
		return p.state.drawChain(p.model)
	}
	chances := ranked(p.classes, p.model.Classify(p.state.x))
	grid := picture.Grid{Cols: 2}
	for _, class := range chances.Order[:2] {
		grid.Pictures = append(grid.Pictures, picture.LabelledMatrix{
			Heading: "For " + p.classes[class], Note: fmt.Sprintf("p = %.3f", chances.P[class]),
			Values: p.state.image(plot.Evidence(p.model, p.state.x, class)),
		})
	}
	caption := "∂ log p/∂X: lighter pixels would speak for the class where it is orange, and against it where blue."
	if p.state.shape.Colour {
		caption = "∂ log p/∂X: the light, shade and colours that would speak for the class. Mid-grey is no change."
	}
	return picture.Titled{Title: "Evidence", Picture: grid, Caption: caption}
}

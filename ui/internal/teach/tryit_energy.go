package teach

import (
	"math"
	"slices"

	"kronoscope/model"
	"kronoscope/ui/internal/picture"
)

// comparedImages is how many test images, and images of noise, a free energy is set beside.
const comparedImages = 60

// Energy is the free energy of the image, as the model gets it.
func (t *TryIt) Energy(m *model.Model) float64 { return m.FreeEnergy(t.centred().x)[0] }

// EnergyExcess is how far the image's free energy lies above the usual range of test images'. It is NaN without data.
func (t *TryIt) EnergyExcess(m *model.Model) float64 {
	if t.examples == nil {
		return math.NaN()
	}
	return t.Energy(m) - t.UsualEnergies(m)[0].Hi
}

// UsualEnergies are the ranges that hold nine tenths of the free energies of test images, and of noise. There are none without data.
func (t *TryIt) UsualEnergies(m *model.Model) []picture.Range {
	if t.examples == nil {
		return nil
	}
	spread := func(name string, images []float32) picture.Range {
		F := m.FreeEnergy(images)
		slices.Sort(F)
		return picture.Range{Name: name, Lo: F[len(F)/20], Hi: F[len(F)-1-len(F)/20]}
	}
	return []picture.Range{spread("real", t.examples), spread("noise", t.noise)}
}

// DrawEnergy pictures the image's free energy or, for a model that only classifies, that of its likeliest classes.
func (p *Pass) DrawEnergy() picture.Titled {
	const classes = 3
	t := picture.Titled{Title: "Free energy", Caption: "Lower is likelier"}
	switch {
	case p.hidden == nil:
		t.Picture = severalLayers
	case p.state.shape.Generates():
		F := p.state.Energy(p.model)
		if drawsPixels(p.state.shape) {
			t.Caption = "Of the shades as they are. " + t.Caption
		}
		t.Picture = picture.Gauge{Ranges: p.state.UsualEnergies(p.model), Needles: []picture.Needle{{Label: Energy(F), Value: F}}}
	default:
		var g picture.Gauge
		chances := ranked(p.classes, p.model.Classify(p.state.x))
		for _, class := range chances.Order[:min(classes, len(chances.Order))] {
			above := math.Log(float64(chances.P[chances.Order[0]]) / max(float64(chances.P[class]), math.SmallestNonzeroFloat32))
			g.Needles = append(g.Needles, picture.Needle{Label: "+" + Energy(above) + " for " + p.classes[class], Value: above})
		}
		t.Picture, t.Caption = g, "Of the likeliest classes, above the lowest"
	}
	return t
}

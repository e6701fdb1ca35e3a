package model

// sparse draws each Bernoulli hidden unit's mean activity to Hyper.Sparsity. It moves
// only the biases: ∂C = sparsity − Y.
type sparse struct{}

// sparseWeight is enough to hold the activity near its target against the data's pull.
func sparseWeight(h *Hyper) float64 {
	if h.Sparsity == 0 {
		return 0
	}
	return 10
}

func (sparse) needsLabels() bool                    { return false }
func (sparse) baselineLoss(Shape, spectrum) float64 { return 1 }

func (sparse) addGradient(b *batch, t *task, w float32) float64 {
	hidden := b.m.hidden
	if hidden.units.linear() {
		return 0
	}
	b.up()
	grad := hidden.bias.in(t.grad)
	b.addSum(grad, -w, b.y)
	for unit := range grad {
		grad[unit] += w * float32(b.n) * float32(t.Sparsity)
	}
	return 0
}

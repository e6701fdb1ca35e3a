package model

import (
	"slices"

	"kronoscope/data"
)

// A classifier learns from an image without a label in two ways. The generative objective sums the label out, by
// drawing it from p(label | X). And the discriminative one takes a guess for the label, where the model is sure of it.
// The guess is made on the image as it is, and learned on the image as it is shifted and drawn in black and white
// (Sohn and others, "FixMatch: Simplifying Semi-Supervised Learning with Consistency and Confidence").

// sure is the probability from which a guess counts.
const sure = 0.95

// guess sets each of the task's guesses to a class, or to [data.NoLabel]. The batch holds the images as they are.
func (b *batch) guess(t *task) {
	b.sendUp()
	for slot, label := range t.labels {
		t.guesses[slot] = data.NoLabel
		if label == data.NoLabel {
			b.classify(slot)
			t.guesses[slot] = slices.IndexFunc(b.classes.p, func(p float64) bool { return p >= sure })
		}
	}
}

// drawMissingLabels draws from p(label | X) for each image that has none.
func (b *batch) drawMissingLabels() {
	if b.m.labels == nil || !slices.Contains(b.label[:b.n], data.NoLabel) {
		return
	}
	b.sendUp()
	for slot, label := range b.label[:b.n] {
		if label == data.NoLabel {
			b.classify(slot)
			b.label[slot] = b.drawLabel()
		}
	}
}

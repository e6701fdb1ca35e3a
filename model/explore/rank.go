package explore

import (
	"cmp"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
)

// A ranking needs no more images than these: to validate on, and for 1-NN to search.
const (
	validationImages = 4000
	galleryImages    = 10_000
)

// validationShare is how much of the training images to hold back: a fifth of a
// small set, and no more of a large one than a ranking needs.
func validationShare(d *data.Dataset, s train.Settings) float64 {
	if s.Holdout > 0 {
		return s.Holdout
	}
	return min(0.2, validationImages/float64(s.Split(d).Train.Len()))
}

// Score is a measurement on validation images. A figure is nil where the model
// or the data has none.
type Score struct {
	Accuracy   *float64 `json:"validation_accuracy,omitzero"`
	ReconError *float64 `json:"validation_recon_error,omitzero"`
}

// compare puts the better score first: by accuracy, and then by error.
func (s Score) compare(other Score) int {
	or := func(v *float64, worst float64) float64 { return *cmp.Or(v, &worst) }
	return cmp.Or(
		cmp.Compare(or(other.Accuracy, -1), or(s.Accuracy, -1)),
		cmp.Compare(or(s.ReconError, math.Inf(1)), or(other.ReconError, math.Inf(1))))
}

// Group is the cells of a sweep that differ only in their seed.
type Group struct {
	Cells          []Cell
	Done, Diverged int
	// Score is the mean over the cells that are done. It is empty if any of them,
	// or the run that was to validate it, diverged.
	Score
}

// Groups gathers the folder's cells by all axes but the seed, in the cells' order.
func (f *Folder) Groups() []Group {
	var groups []Group
	for cells := range slices.Chunk(f.Cells, len(f.Sweep.Axes[len(f.Sweep.Axes)-1].Values)) {
		g := Group{Cells: cells}
		var accuracies, reconErrors []*float64
		for _, c := range cells {
			if c.Run == nil {
				continue
			}
			g.Done++
			if c.Run.Status == train.Diverged {
				g.Diverged++
			}
			v := cmp.Or(c.Run.Validation, &train.Result{})
			accuracies, reconErrors = append(accuracies, v.Accuracy), append(reconErrors, v.ReconError)
		}
		if g.Diverged == 0 {
			g.Score = Score{mean(accuracies), mean(reconErrors)}
		}
		groups = append(groups, g)
	}
	return groups
}

// Ranking lists the groups that have a score, best first. Those within a standard
// error of the best accuracy count as tied, and go by their reconstruction error:
// 1-NN can hardly tell a well-trained model from a ruined one.
func (f *Folder) Ranking() []Group {
	groups := slices.DeleteFunc(f.Groups(), func(g Group) bool { return g.Score == Score{} })
	slices.SortStableFunc(groups, func(a, b Group) int { return a.expected().compare(b.expected()) })
	if len(groups) == 0 || groups[0].Accuracy == nil {
		return groups
	}
	best, images := *groups[0].Accuracy, 0
	for _, c := range groups[0].Cells {
		if c.Run != nil {
			images += c.Run.Validation.Images
		}
	}
	least, tied := best-math.Sqrt(best*(1-best)/float64(images)), 0
	for ; tied < len(groups) && groups[tied].Accuracy != nil && *groups[tied].Accuracy >= least; tied++ {
		if groups[tied].ReconError == nil {
			return groups // a classifier has no error to go by
		}
	}
	slices.SortStableFunc(groups[:tied], func(a, b Group) int { return cmp.Compare(*a.expected().ReconError, *b.expected().ReconError) })
	return groups
}

// expected is the group's score, unless a cell's own training error is far above the
// validation error. A rate on the edge of stability can spare the validation run
// and not the cell.
func (g Group) expected() Score {
	const far = 1.25
	s := g.Score
	for _, c := range g.Cells {
		if s.ReconError != nil && c.Run != nil && len(c.Run.Curve) > 0 {
			if own := c.Run.Curve[len(c.Run.Curve)-1].Train; own > far**g.ReconError {
				s.ReconError = new(max(own, *s.ReconError))
			}
		}
	}
	return s
}

func mean(values []*float64) *float64 {
	if len(values) == 0 || slices.Contains(values, nil) {
		return nil
	}
	var sum float64
	for _, v := range values {
		sum += *v
	}
	return new(sum / float64(len(values)))
}

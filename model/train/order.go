package train

import (
	"math/rand/v2"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
)

// order deals out training images. Each epoch's order follows from the seed and
// the epoch's number alone, so a resumed run has no generator to restore.
type order struct {
	seed       uint64
	epoch      int64
	indices    []int
	classes    [][]int // the images of each class, if batches are balanced
	shuffled   [][]int // the same, in this epoch's order
	unlabelled []int   // a classifier's images that have no label
	rng        rand.PCG
}

func newOrder(set *data.Set, s Settings) order {
	o := order{seed: s.Seed, epoch: -1, indices: make([]int, set.Len())}
	if !(model.Shape{Kind: s.Model}).Predicts() {
		return o
	}
	members := make([][]int, len(set.Classes))
	for i := range set.Len() {
		if label := set.Label(i); label == data.NoLabel {
			o.unlabelled = append(o.unlabelled, i)
		} else {
			members[label] = append(members[label], i)
		}
	}
	for _, class := range members {
		if len(class) > 0 {
			o.classes, o.shuffled = append(o.classes, class), append(o.shuffled, make([]int, len(class)))
		}
	}
	return o
}

// next returns the batch that follows seen images. It stops at the epoch's end.
func (o *order) next(seen int64, batch int) []int {
	n := int64(len(o.indices))
	if epoch := seen / n; epoch != o.epoch {
		o.deal(epoch)
	}
	return o.indices[seen%n : min(seen%n+int64(batch), n)]
}

// mostPerLabel is how many of a classifier's images may come to each labelled one. Where labels are fewer, they repeat.
const mostPerLabel = 5

func (o *order) deal(epoch int64) {
	o.epoch = epoch
	o.rng.Seed(o.seed, ^uint64(epoch))
	if o.classes == nil {
		for i := range o.indices {
			o.indices[i] = i
		}
		o.shuffle(o.indices)
		return
	}
	// The classes take turns, so a batch of 2T holds two images of each. A class
	// that runs out is shuffled and dealt again.
	unlabelled, n := slices.Clone(o.unlabelled), int64(len(o.indices))
	o.shuffle(unlabelled)
	labelled, dealt := max(n-int64(len(unlabelled)), (n+mostPerLabel-1)/mostPerLabel), 0
	for i := range o.indices {
		if int64(dealt)*n > int64(i)*labelled { // the labelled images are ahead of their share
			o.indices[i] = unlabelled[i-dealt]
			continue
		}
		turn, class := dealt/len(o.shuffled), dealt%len(o.shuffled)
		dealt++
		queue := o.shuffled[class]
		if turn%len(queue) == 0 {
			copy(queue, o.classes[class])
			o.shuffle(queue)
		}
		o.indices[i] = queue[turn%len(queue)]
	}
}

// shuffle is Fisher-Yates, written out so that no Go release can change a replay.
func (o *order) shuffle(indices []int) {
	for i := len(indices) - 1; i > 0; i-- {
		j := o.rng.Uint64() >> 32 * uint64(i+1) >> 32
		indices[i], indices[j] = indices[j], indices[i]
	}
}

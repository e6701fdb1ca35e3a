package train

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
)

// A memoryUse is some of what a run holds at its peak, and how to make that less.
type memoryUse struct {
	bytes  int64
	remedy string
}

// checkMemory refuses a run that could not be trained and measured in the memory that there is.
func checkMemory(all *data.Set, info Data, s Settings, threads int) error {
	uses, total := memoryUses(all, info.shape(s), s, int64(info.Train), int64(cmp.Or(threads, runtime.GOMAXPROCS(0)))), int64(0)
	for _, use := range uses {
		total += use.bytes
	}
	if err := data.CheckMemory(total); err != nil {
		largest := slices.MaxFunc(uses, func(a, b memoryUse) int { return cmp.Compare(a.bytes, b.bytes) })
		return fmt.Errorf("%s on %d images of %v %w: %s", s.Model.Title(), all.Len(), info.Image, err, largest.remedy)
	}
	return nil
}

func memoryUses(all *data.Set, shape model.Shape, s Settings, train, threads int64) []memoryUse {
	const (
		float    = 4
		spectrum = 2000    // images that a learner starts by holding as floats
		chunk    = 1 << 23 // pixels that a thread measures at a time, at most
	)
	pixels, classes, units := int64(all.Rows*all.Cols), int64(len(all.Classes)), int64(s.Hidden.Rows*s.Hidden.Cols)
	stored := int64(all.Len()) * pixels
	if all.Bytes(0) == nil {
		stored *= float
	}
	batch := min(int64(s.Batch), train)
	shards := min(batch/13+1, 32)
	threads = min(threads, shards+2)
	working := min(threads, shards) * (batch/shards + 1) * 4 * (pixels + units)
	if s.Persistent {
		working += 6 * batch * pixels // the chains, in the learner and in each snapshot
	}
	if shape.Has("W") {
		working += 8 * batch * pixels // both phases' images, and lists of those pixels that are lit
	}
	copies := int64(14)
	if s.Adam {
		copies += copies / 2
	}
	state := (copies + shards + 2*threads) * int64(shape.Parameters())
	if s.Precondition {
		state += copies / 3 * int64(shape.Preconditioners())
	}
	// The window's nearest neighbours hold a few hundred images.
	measuring := max(min(train, spectrum)*pixels, 3*threads*min(128*pixels, chunk)+256*pixels)
	return []memoryUse{
		{stored + float*measuring, "give a smaller --size"},
		{float * working, "give a smaller --batch or --size"},
		// Snapshots hold parameters and their last steps, and each shard a gradient.
		{float * state, "give a smaller --hidden or --batch"},
		{
			2 * 8 * classes * classes,
			fmt.Sprintf("its %d classes are too many to tabulate, so give --labels none, or labels with fewer classes", classes),
		},
	}
}

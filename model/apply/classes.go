package apply

import (
	"context"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

// overlap lists the classes of some images that the run knows, and those that it does not.
func overlap(r *train.Run, images *data.Set) (seen, unseen []string) {
	for _, name := range images.Classes {
		if slices.Contains(r.Data.Classes, name) {
			seen = append(seen, name)
		} else {
			unseen = append(unseen, name)
		}
	}
	return seen, unseen
}

// CheckClasses says why a run's predictions cannot be scored against the labels of some images, if both have classes.
//
// The images may have further classes if they have all the run's, or if those were chosen from more. Otherwise an unknown name
// shows that the two sets name their classes in different ways, as 1 to 10 and 0 to 9 do, so that even the names that they
// share may mean different things.
func CheckClasses(r *train.Run, images *data.Set) error {
	seen, unseen := overlap(r, images)
	if r.Data.Classes == nil || unseen == nil || len(seen) == len(r.Data.Classes) || seen != nil && r.Data.Source.Classes != "" {
		return nil
	}
	return fmt.Errorf("their classes do not match the run's, which has no class %q", unseen[0])
}

// Novelty says how well free energy tells images of classes that a run never saw from those of its own.
type Novelty struct {
	Seen, Unseen []float64 // the free energy of each image
	// AUC is the chance that an unseen image has the higher free energy of a pair. A half is no better than guessing.
	AUC float64
}

// FindNovelty measures that on the images of d. The run's own held-out images, which may be nil, stand for its classes where d
// has none of those, or is the data that it learned from. The result is nil unless there are images of both sorts.
func FindNovelty(ctx context.Context, r *train.Run, d *data.Dataset, heldOut *data.Set, threads int) (*Novelty, error) {
	images := d.All
	shared, others := overlap(r, images)
	if r.Data.Classes == nil || others == nil || shared != nil && CheckClasses(r, images) != nil {
		return nil, nil
	}
	seen := images.WithClasses(r.Data.Classes).Labelled()
	if data.SameImages(d.Source.Data, r.Data.Source.Data) {
		images, seen = d.Parts(r.Settings.SeedOfSplit(), 0).Test, heldOut
	} else if shared == nil {
		seen = heldOut
	}
	unseen := images.WithClasses(others).Labelled()
	if seen == nil || seen.Len() == 0 || unseen.Len() == 0 {
		return nil, nil
	}
	var n Novelty
	var err error
	if n.Seen, err = metric.FreeEnergies(ctx, r.Model, seen, threads); err != nil {
		return nil, err
	}
	if n.Unseen, err = metric.FreeEnergies(ctx, r.Model, unseen, threads); err != nil {
		return nil, err
	}
	n.AUC = metric.AUC(n.Seen, n.Unseen)
	return &n, nil
}

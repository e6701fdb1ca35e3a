package apply

import (
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
)

// CheckClasses says why a run's predictions cannot be scored against the labels of some images, if both have classes.
//
// One unknown name is enough. It shows that the two sets name their classes in different ways,
// as 1 to 10 and 0 to 9 do, so that even the names that they share may mean different things.
func CheckClasses(r *train.Run, images *data.Set) error {
	if r.Data.Classes == nil {
		return nil
	}
	for _, name := range images.Classes {
		if !slices.Contains(r.Data.Classes, name) {
			return fmt.Errorf("their classes do not match the run's, which has no class %q", name)
		}
	}
	return nil
}

package explore

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"kronoscope/model/train"
)

func TestARunnerWeighsItsProgressAndStopsAtTheFirstError(t *testing.T) {
	broken := errors.New("broken")
	half := func(err error) func(context.Context, func(float64)) error {
		return func(_ context.Context, advance func(float64)) error {
			advance(0.5)
			return err
		}
	}
	var seen []float64
	r := Runner{Threads: 1, Progress: func(_ string, _ int, spent float64) { seen = append(seen, spent) }}
	err := r.Run(t.Context(), []Job{{"a", 2, half(nil)}, {"b", 10, half(broken)}, {"c", 100, half(nil)}})
	if !errors.Is(err, broken) || err.Error() != "b: broken" || !slices.Equal(slices.Compact(seen), []float64{0, 1, 2, 7}) {
		t.Errorf("got %v after %v", err, seen)
	}
}

// trainingOf returns a training with a checkpoint at every look, and the runs that it will finish.
func trainingOf(t *testing.T, choices string) (Training, *[]*train.Run) {
	usual := checkpointEvery
	checkpointEvery = -time.Second
	t.Cleanup(func() { checkpointEvery = usual })
	d, finished := barData(t), new([]*train.Run)
	return Training{
		Data: d, Settings: must(train.Resolve(d, recipe(choices).Choices...))(t), Checkpoint: filepath.Join(t.TempDir(), "run.partial"),
		Watch: func(*train.Run) {},
		Finish: func(_ int, r *train.Run) error {
			*finished = append(*finished, r)
			return nil
		},
	}, finished
}

// killAt leaves what a kill at an epoch would: nothing but the last checkpoint, which is marked by its seconds.
func killAt(t *testing.T, training Training, epoch int) {
	var left *train.Run
	training.Stops = []int{epoch}
	training.Finish = func(int, *train.Run) (err error) {
		left, err = train.Open(training.Checkpoint)
		return err
	}
	if err := training.Run(t.Context()); err != nil {
		t.Fatal(err)
	}
	left.Seconds = 1e6
	if err := left.Save(training.Checkpoint); err != nil {
		t.Fatal(err)
	}
}

func TestAKilledTrainingGoesOnFromACheckpointThatFits(t *testing.T) {
	for name, c := range map[string]struct {
		alter   func(*Training)
		resumes bool
		choices string
	}{
		"the same run":   {func(*Training) {}, true, "epochs=6"},
		"a later stop":   {func(t *Training) { t.Stops = []int{4, 6} }, true, "epochs=6"},
		"a passed stop":  {func(t *Training) { t.Stops = []int{2, 6} }, false, "epochs=6"},
		"other settings": {func(t *Training) { t.Settings.Batch = 7 }, false, "epochs=6 batch=7"},
		"a damaged file": {func(t *Training) { _ = os.Truncate(t.Checkpoint, 99) }, false, "epochs=6"},
		"a divergence": {func(t *Training) {
			r, _ := train.Open(t.Checkpoint)
			r.Settings.Rate = 1000
			_ = r.Save(t.Checkpoint)
		}, false, "epochs=6"},
	} {
		training, finished := trainingOf(t, "epochs=6")
		killAt(t, training, 3)
		c.alter(&training)
		if err := training.Run(t.Context()); err != nil {
			t.Fatal(err)
		}
		last := (*finished)[len(*finished)-1]
		if resumed := last.Seconds >= 1e6; resumed != c.resumes || !sameWeights(last, trained(t, training.Data, c.choices)) {
			t.Errorf("with %s it resumed: %v, or ended with other weights", name, resumed)
		}
		if _, err := os.Stat(training.Checkpoint); err == nil {
			t.Errorf("with %s the checkpoint is left", name)
		}
	}
}

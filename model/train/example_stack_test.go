package train_test

import (
	"context"
	"fmt"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Build a deep belief net: two layers that learn from the images alone, and a classifier on top.
func ExampleRun_AsBase() {
	ctx := context.Background()
	digits, err := data.Open(ctx, data.Source{Data: "mnist", Classes: "0,1,7", TrainPerClass: 300}, nil)
	check(err)

	var run *train.Run
	var below train.Origin // at first, the pixels
	for _, model := range []string{"mvrbm", "rbm", "classrbm"} {
		if run != nil {
			below, err = run.AsBase()
			check(err)
		}
		settings, err := below.Resolve(digits,
			train.Choice{Name: "model", Value: model}, train.Choice{Name: "hidden", Value: "12x12"}, train.Choice{Name: "epochs", Value: "10"})
		check(err)
		trainer, err := train.NewFrom(below, digits, settings, train.Options{})
		check(err)
		run = trainer.Train(ctx, nil)
		trainer.Close()
	}

	result, err := run.Evaluate(ctx, nil, run.Settings.Split(digits).Test, 0)
	check(err)
	fmt.Printf("%s; over 90%% right: %v\n", run.ModelTitle(), *result.Accuracy > 0.9)
	// Output: ClassRBM on RBM on MVRBM; over 90% right: true
}

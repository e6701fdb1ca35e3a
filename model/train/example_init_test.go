package train_test

import (
	"context"
	"fmt"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Learn from all the images, and then make a classifier of that model with ten labels of each class.
func ExampleNewFrom() {
	ctx := context.Background()
	digits, err := data.Open(ctx, data.Source{Data: "mnist", Classes: "0,1,7", TrainPerClass: 300, LabelsPerClass: 10}, nil)
	check(err)
	training, test := digits.Split(1)
	rbm, err := train.Fit(ctx, training, train.Settings{Model: "mvrbm", Preset: "features", Hidden: data.Size{Rows: 10, Cols: 10}, Epochs: 10})
	check(err)

	weights, err := rbm.Run.AsInit()
	check(err)
	settings, err := weights.Resolve(digits, train.Choice{Name: "model", Value: "classmvrbm"}, train.Choice{Name: "epochs", Value: "20"})
	check(err)
	trainer, err := train.NewFrom(weights, digits, settings, train.Options{})
	check(err)
	defer trainer.Close()
	run := trainer.Train(ctx, nil)
	result, err := run.Evaluate(ctx, training, test, 0)
	check(err)
	fmt.Printf("%d of %d images had no label; over 90%% right: %v\n", run.Data.Unlabelled, run.Data.Train, *result.Accuracy > 0.9)
	// Output: 870 of 900 images had no label; over 90% right: true
}

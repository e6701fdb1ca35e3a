package train_test

import (
	"context"
	"fmt"
	"log"

	"kronoscope/data"
	"kronoscope/model/train"
)

// The README shows this example; a test keeps the two alike.
func ExampleFit() {
	ctx := context.Background()
	digits, err := data.Open(ctx, data.Source{Data: "mnist", TrainPerClass: 500}, nil)
	check(err)
	training, test := digits.Split(1)
	rbm, err := train.Fit(ctx, training, train.Settings{Model: "mvgrbm", Epochs: 20})
	check(err)
	features, err := rbm.Features(ctx, test)
	check(err)
	predicted, err := rbm.Predict(ctx, test)
	check(err)
	result, err := rbm.Evaluate(ctx, test)
	check(err)
	fmt.Printf("%d features; the first digit is a %s; accuracy %.1f\n", len(features[0]), predicted[0], *result.Accuracy)
	// Output: 225 features; the first digit is a 7; accuracy 0.9
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Drive a trainer, measure its run, and read the weights.
func Example() {
	ctx := context.Background()
	digits, err := data.Open(ctx, data.Source{Data: "mnist", TrainPerClass: 500}, nil)
	if err != nil {
		log.Fatal(err)
	}
	settings, err := train.Resolve(digits, train.Choice{Name: "hidden", Value: "12x10"})
	if err != nil {
		log.Fatal(err)
	}
	settings.Epochs = 20
	trainer, err := train.New(digits, settings, train.Options{})
	if err != nil {
		log.Fatal(err)
	}
	run := trainer.Train(ctx, nil)
	trainer.Close()

	parts := settings.Split(digits)
	result, err := run.Evaluate(ctx, parts.Train, parts.Test, 0)
	if err != nil {
		log.Fatal(err)
	}
	U, _ := run.Model.Array("U")
	fmt.Printf("%s; accuracy %.1f; U is %v\n", run.Status, *result.Accuracy, U.Shape)
	// Output: finished; accuracy 0.9; U is [12 28]
}

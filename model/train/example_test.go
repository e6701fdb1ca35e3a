package train_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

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

// Save a run, open it again, and name the classes of other images.
func ExampleLoad() {
	ctx := context.Background()
	digits, err := data.Open(ctx, data.Source{Data: "mnist", TrainPerClass: 200}, nil)
	check(err)
	settings, err := train.Resolve(digits, train.Choice{Name: "epochs", Value: "20"})
	check(err)
	trainer, err := train.New(digits, settings, train.Options{})
	check(err)
	defer trainer.Close()
	folder, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "digits.npz")
	check(trainer.Train(ctx, nil).Save(path))

	rbm, err := train.Load(path)
	check(err)
	images, err := rbm.OpenImages(ctx, "mnist")
	check(err)
	predicted, err := rbm.Predict(ctx, images.Subset([]int{60000, 60001, 60002}))
	check(err)
	fmt.Println(predicted)
	// Output: [7 2 1]
}

// Draw samples, and ask how likely the model finds images.
func ExampleFitted_Sample() {
	ctx := context.Background()
	stripes, err := data.Open(ctx, data.Source{Data: "bars-and-stripes"}, nil)
	check(err)
	training, test := stripes.Split(1)
	rbm, err := train.Fit(ctx, training, train.Settings{Model: "rbm", Preset: "generative", Hidden: data.Size{Rows: 4, Cols: 4}})
	check(err)
	samples, err := rbm.Sample(ctx, 16, 1)
	check(err)
	energies, err := rbm.FreeEnergies(ctx, samples)
	check(err)
	likelihood, err := rbm.Likelihood(ctx, test)
	check(err)
	fmt.Printf("%d samples of %dx%d, with %d free energies\n", samples.Len(), samples.Rows, samples.Cols, len(energies))
	fmt.Println("better than independent pixels:", *likelihood.Nats > likelihood.Baseline+1)
	// Output:
	// 16 samples of 3x3, with 16 free energies
	// better than independent pixels: true
}

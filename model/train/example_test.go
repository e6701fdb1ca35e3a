package train_test

import (
	"context"
	"fmt"
	"log"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Train an MVGRBM on the embedded MNIST, measure it, and read its weights.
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

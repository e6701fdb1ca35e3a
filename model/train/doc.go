// Package train runs the models of package model, and stores their runs.
//
// [Fit] trains a model in one call, and is all that most programs need.
//
// For more control, [Resolve] turns a few chosen values into full [Settings]. A [Trainer] takes
// steps, and its [Trainer.Snapshot] is a [Run]: an immutable record that can be
// measured, saved, opened, resumed and replayed. [Live] gives a trainer its own
// goroutine, for a window to steer.
//
// A run is a function of its data, its first settings and its list of changes.
// Pace, pauses and the number of threads do not alter the weights, bit for bit,
// on one kind of processor.
package train

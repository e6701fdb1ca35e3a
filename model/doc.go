// Package model is the mathematics of matrix-variate Restricted Boltzmann
// Machines and their baselines. It knows no files, clocks or widgets; package
// train runs it.
//
// Two papers define the models. Comments cite their equations as G and C:
//
//   - G: Liu, Sun, Hu, Gao and Yin, "Matrix Variate RBM Model with Gaussian
//     Distributions".
//   - C: Li, Tian, Kong, Wang, Wang and Yin, "Matrix-Variate Restricted
//     Boltzmann Machine Classification Model".
//
// An image X is I×J and the hidden layer Y is K×L; U is K×I and V is L×J. A bar
// divides by the variance, entry by entry: X̄ = X/Σ² and Ȳ = Y/Γ². On a
// Bernoulli layer it does nothing.
//
// A kind of model is a row in kind.go that names its parts: a coupling, the units
// of each layer, and its objectives. A sampler gives its own statistics, and an optimiser
// moves its parameters. Each part has a file: coupling_*.go, units_*.go, objective_*.go,
// sampler_*.go and optimiser_*.go. Other
// packages ask a [Shape] what its model can do.
//
// Matrices are row-major []float32, and several images or hidden matrices are
// laid end to end in one slice. Exported methods take and return pixels in
// [0, 1]; inside, a model sees (X − mean)/scale. A slice that does not hold
// whole images is a programming error, and panics. Nor can a slice say how wide its
// images are: train.Fit and package metric take sets, and check their size.
package model

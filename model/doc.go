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
// Every model is a choice of coupling (U X Vᵀ or a dense W), of units for each
// layer (Gaussian or Bernoulli) and of objective (contrastive divergence, or
// the exact likelihood of the label).
//
// Matrices are row-major []float32, and several images or hidden matrices are
// laid end to end in one slice. Exported methods take and return pixels in
// [0, 1]; inside, a model sees (X − mean)/scale. A slice that does not hold
// whole images is a programming error, and panics.
package model

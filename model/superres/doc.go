// Package superres doubles the resolution of photographs with a multimodal
// MVGRBM or MVRBM, after sections III.A and IV.C of Liu, Sun, Hu, Gao and Yin,
// "Matrix Variate RBM Model with Gaussian Distributions".
//
// Five visible layers of 10×10 share one hidden layer. The first is the residual:
// what a bicubic enlargement lacks. The others are derivatives of that
// enlargement. [Patches] makes such data, and package train learns from it as
// from any other. An [Upscaler] then infers the first layer from the other four.
//
// It can also turn each patch to one orientation, and a [Mixture] has an RBM for each
// look of patch. Those are our extensions. A [Dictionary] is the paper's baseline, sparse coding.
//
// The model sees BT.601 luma, from 16 to 235. Resizing follows MATLAB's imresize,
// as published figures do: cubic with a = −0.5, antialiased, with mirrored edges.
package superres

// Package explore searches for good settings.
//
// A [Sweep] trains every combination of some values, each exactly as package
// train would alone, and keeps the runs in a folder that [OpenFolder] reads.
// [Tune] finds settings by itself, within a time budget.
//
// A [Runner] shares the cores among their jobs, and those of package study. A
// [Training] is the job of one run, with checkpoints.
//
// Sweeps and tuning rank on validation images, which they hold back from the
// training images. Nothing is ever chosen by a figure from the test set.
package explore

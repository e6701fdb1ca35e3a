// Package explore searches for good settings.
//
// A [Sweep] trains every combination of some values, each exactly as package
// train would alone, and keeps the runs in a folder that [OpenFolder] reads.
// With a [Search] it also chooses values from some ranges, trial by trial. [PlanTuning]
// makes such a search from a time budget. A [Survey] says what any set of runs shows.
//
// A [Runner] shares the cores among their jobs, and those of package study. A
// [Training] is the job of one run, with checkpoints.
//
// Sweeps and tuning rank on validation images, which they hold back from the
// training images. Nothing is ever chosen by a figure from the test set.
package explore

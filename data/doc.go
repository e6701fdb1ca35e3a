// Package data opens sets of grey images and splits them for training.
//
// [Open] takes a [Source], which is a name from the [Catalogue] or a path, and
// returns a [Dataset]. Formats are recognised by content. Whatever had to be worked
// out is listed in the data set's Guesses, whatever could not be used in its
// Warnings, and a file that can be read in two ways gives an [AmbiguousError].
//
// [Table] describes each field of a Source, for flags and forms.
//
// Images are row-major, with 0 for black and 1 for white. Sets are immutable,
// so any number of goroutines may read one. [Dataset.Parts] divides them for
// training, validation and testing, by the Source and the seed alone.
package data

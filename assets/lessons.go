package assets

import "embed"

// Lessons holds the folder lessons, with a text file for each, in the order of
// the numbers that their names begin with, and their pictures.
//
//go:embed lessons
var Lessons embed.FS

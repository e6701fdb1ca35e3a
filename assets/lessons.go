package assets

import "embed"

// Lessons holds the folder lessons, with a text file for each, in order by name.
//
//go:embed lessons
var Lessons embed.FS

package assets

import "embed"

// Datasets holds the folders mnist and fashion, each with four gzipped IDX
// files under MNIST's own file names. See credits/datasets.md.
//
//go:embed mnist fashion
var Datasets embed.FS

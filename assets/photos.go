package assets

import "embed"

// Photos holds photos/astronaut.png, which super-resolution is shown on, and the
// folder photos/train, which it learns from. See credits/photos.md.
//
//go:embed photos
var Photos embed.FS

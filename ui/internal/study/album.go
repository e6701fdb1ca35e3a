package study

// An Album is photographs to test super-resolution on.
type Album struct{ Title string }

// The albums.
var (
	TableIIIPhotos = &Album{}
	Set5           = &Album{}
)

//go:build !linux

package softgl

// InUse is known only on Linux.
func InUse() bool { return false }

// FavourDrawing does nothing.
func FavourDrawing() {}

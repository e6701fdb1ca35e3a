//go:build !unix

package kernel

// fenced returns at least size bytes. Only stray writes are caught here, not stray reads.
func fenced(size int) (memory []byte, release func()) {
	return make([]byte, size+256), func() {}
}

// Package memo keeps what has been worked out about sets of images. A sweep starts many models on one set, which is immutable.
package memo

import (
	"runtime"
	"sync"
	"weak"

	"kronoscope/data"
)

// A Table keeps up to Most values for each set, for as long as the set lives. Neither keys nor values may refer to the set.
type Table[K comparable, V any] struct {
	Most int

	mu     sync.Mutex
	values map[weak.Pointer[data.Set]]map[K]func() V
}

// Get returns the set's value for a key. It calls work only if no earlier call has, and other callers then wait for it.
func (t *Table[K, V]) Get(set *data.Set, key K, work func() V) V {
	owner := weak.Make(set)
	t.mu.Lock()
	if t.values == nil {
		t.values = map[weak.Pointer[data.Set]]map[K]func() V{}
	}
	known := t.values[owner]
	if known == nil {
		known = map[K]func() V{}
		t.values[owner] = known
		runtime.AddCleanup(set, t.forget, owner)
	}
	value := known[key]
	if value == nil {
		if len(known) >= t.Most {
			clear(known)
		}
		value = sync.OnceValue(work) // which lets go of work, and so of the set, once it has run
		known[key] = value
	}
	t.mu.Unlock()
	return value()
}

func (t *Table[K, V]) forget(owner weak.Pointer[data.Set]) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.values, owner)
}

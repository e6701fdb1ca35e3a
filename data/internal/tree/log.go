package tree

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// A Log lists the files on disk that have been opened, so that no output replaces one.
type Log struct {
	mu    sync.Mutex
	names map[string]bool
}

type logKey struct{}

// WithLog returns a context under which [File.Open] writes to the log, or to none if that is nil.
func WithLog(ctx context.Context, log *Log) context.Context {
	return context.WithValue(ctx, logKey{}, log)
}

func logOpened(ctx context.Context, name string) {
	log, _ := ctx.Value(logKey{}).(*Log)
	if log == nil || name == "" {
		return
	}
	log.mu.Lock()
	defer log.mu.Unlock()
	if log.names == nil {
		log.names = map[string]bool{}
	}
	log.names[name] = true
}

// Names returns the files' paths, sorted.
func (l *Log) Names() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Sorted(maps.Keys(l.names))
}

package nearest

import (
	"context"
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// WithCache returns a context in which a search takes what the last one of its size found as first guesses.
// That saves time where the same images are searched by the features of one model after another,
// and never changes what is found.
func WithCache(ctx context.Context) context.Context {
	return context.WithValue(ctx, cacheKey{}, &cache{found: map[sizes][]int{}})
}

type cacheKey struct{}

type sizes struct{ gallery, queries int }

// cache holds the neighbours that the last search of each size found. A nil cache keeps nothing.
type cache struct {
	mu    sync.Mutex
	found map[sizes][]int
}

func (c *cache) get(of sizes) []int {
	if c == nil {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.found[of]
}

func (c *cache) put(of sizes, found []int) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.found[of] = slices.Clone(found)
}

// bound lowers each query's best to a little above its distance from a guessed row, so that
// the search still has to find that row, or a nearer one.
func (s search) bound(best []float32, asking *block, gallery Rows, guesses []int) error {
	return team.Each(s.ctx, s.threads, count(len(best), chunkRows), func(chunk int) {
		row := newMatrix(1, gallery.Width)
		for i := chunk * chunkRows; i < min((chunk+1)*chunkRows, len(best)); i++ {
			gallery.Fill(row, guesses[asking.first+i])
			if d := 1.001*kernel.Distance(row.Data, asking.rows.Row(i)) + 0x1p-100; d < best[i] {
				best[i] = d
			}
		}
	})
}

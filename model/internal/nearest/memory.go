package nearest

import (
	"context"
	"slices"
	"sync"

	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// Remembering returns a context in which a search begins from what the last one of its size found.
// That saves time where the same images are searched by the features of one model after another,
// and never changes what is found.
func Remembering(ctx context.Context) context.Context {
	return context.WithValue(ctx, memoryKey{}, &memory{found: map[sizes][]int{}})
}

type memoryKey struct{}

type sizes struct{ gallery, queries int }

// memory may be nil, and then keeps nothing.
type memory struct {
	mu    sync.Mutex
	found map[sizes][]int
}

func (m *memory) recall(of sizes) []int {
	if m == nil {
		return nil
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.found[of]
}

func (m *memory) keep(of sizes, found []int) {
	if m == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.found[of] = slices.Clone(found)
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

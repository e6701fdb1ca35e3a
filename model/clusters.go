package model

import (
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

// clusters sort a sample of the training images by k-means. They use no labels.
type clusters struct {
	images  points
	cluster []int     // of each image
	shares  []float64 // that a true model's visible means would give each
}

// newClusters makes up to so many. Coarse ones mix modes, such as fours with nines, whose shares can then stay wrong.
func newClusters(m *Model, set *data.Set, mostClusters int) clusters {
	const imagesEach, rounds, mostPixels = 100, 10, 1 << 23
	size := m.shape.pixels()
	c := clusters{images: newPoints(sampleOf(set, min(max(mostPixels/size, imagesEach), max(mostClusters, 40)*imagesEach)), size)}
	n := c.images.Rows
	count := min(max(n/imagesEach, 2), mostClusters, n)
	centres := make([]float32, count*size)
	for k, i := range newRand(0, 0).Perm(n)[:count] {
		copy(nth(centres, k, size), c.images.Row(i))
	}
	for range rounds {
		c.cluster = newPoints(centres, size).nearest(c.images.Data, false)
		shares := sharesOf(c.cluster, count)
		clear(centres)
		for i, k := range c.cluster {
			kernel.AddScaled(nth(centres, k, size), float32(1/(shares[k]*float64(n))), c.images.Row(i))
		}
	}
	// Visible means are smoother than images, and so nearer to the plainest ones. Reconstructions are too.
	c.shares = sharesOf(c.of(m.Reconstruct(c.images.Data), true), count)
	return c
}

func sharesOf(clusters []int, count int) []float64 {
	shares := make([]float64, count)
	for _, k := range clusters {
		shares[k] += 1 / float64(len(clusters))
	}
	return shares
}

// of gives each image the cluster of the training image that is nearest to it; see [points.nearest].
func (c clusters) of(images []float32, notOwn bool) []int {
	found := c.images.nearest(images, notOwn)
	for i, nearest := range found {
		found[i] = c.cluster[nearest]
	}
	return found
}

// points are rows to search among.
type points struct {
	kernel.Matrix
	offsets []float32 // −½‖row‖², which makes the nearest row that of the greatest product
}

func newPoints(rows []float32, size int) points {
	p := points{Matrix: stack(rows, size)}
	for row := range slices.Chunk(rows, size) {
		p.offsets = append(p.offsets, -kernel.Dot(row, row)/2)
	}
	return p
}

// nearest finds a row for each query. If notOwn is set, query i does not find row i.
func (p points) nearest(queries []float32, notOwn bool) []int {
	const block = 128
	var found []int
	for some := range slices.Chunk(queries, block*p.Cols) {
		scores := slices.Repeat(p.offsets, count(some, p.Cols))
		kernel.MulAddPairs(stack(scores, p.Rows), stack(some, p.Cols), p.Matrix)
		for row := range slices.Chunk(scores, p.Rows) {
			if notOwn {
				row[len(found)] = -math.MaxFloat32
			}
			found = append(found, max(slices.Index(row, slices.Max(row)), 0))
		}
	}
	return found
}

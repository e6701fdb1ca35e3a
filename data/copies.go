package data

import (
	"fmt"
	"hash/maphash"
	"path/filepath"
	"strings"
	"sync"
)

// mostTinyPixels is the size up to which images repeat by chance, so that equal ones are no copies.
const mostTinyPixels = 49

// repeatsByChance recognises tiny images, and patches, many of which are plain sky or paper.
func (s *Set) repeatsByChance() bool {
	return s.ImageSize().area() <= mostTinyPixels || s.places != nil
}

// imageHashes identify each image of a whole set, to the nearest of 256 shades.
type imageHashes struct {
	once   sync.Once
	values []uint64 // by position
}

var hashSeed = maphash.MakeSeed()

// hasher returns a function that gives the hash of image i.
func (s *Set) hasher() func(i int) uint64 {
	known := s.hashes
	if known == nil {
		known = new(imageHashes)
	}
	known.once.Do(func() {
		all := s.withView(nil)
		known.values = make([]uint64, all.Len())
		image, shades := make([]float32, all.size().area()), make([]byte, all.size().area())
		for i := range known.values {
			levels := all.Bytes(i)
			if levels == nil {
				all.Image(i, image)
				for j, v := range image {
					shades[j] = byte(int(255*v + 0.5))
				}
				levels = shades
			}
			known.values[i] = maphash.Bytes(hashSeed, levels)
		}
	})
	return func(i int) uint64 { return known.values[s.position(i)] }
}

// isCopyOf reports, for each image, whether others has it too.
func (s *Set) isCopyOf(others *Set) []bool {
	isCopy := make([]bool, s.Len())
	if others == nil || others.size() != s.size() || s.repeatsByChance() {
		return isCopy
	}
	own, other := s.hasher(), others.hasher()
	shared := make(map[uint64]bool, s.Len())
	for i := range isCopy {
		shared[own(i)] = false
	}
	for i := range others.Len() {
		if _, found := shared[other(i)]; found {
			shared[other(i)] = true
		}
	}
	for i := range isCopy {
		isCopy[i] = shared[own(i)]
	}
	return isCopy
}

// CopiesOf counts the images that others, which may be nil, has too. Images so small that they repeat by chance count none.
func (s *Set) CopiesOf(others *Set) int {
	count := 0
	for _, isCopy := range s.isCopyOf(others) {
		if isCopy {
			count++
		}
	}
	return count
}

// units lists, in the order met, the images that must fall on one side of a split: each with its copies.
func (s splitter) units(set *Set) [][]int {
	singles, indices := make([][]int, set.Len()), make([]int, set.Len())
	for i := range singles {
		indices[i] = i
		singles[i] = indices[i : i+1 : i+1]
	}
	if s.firstRules || set.repeatsByChance() {
		return singles
	}
	hash, index, units := set.hasher(), make(map[uint64]int, set.Len()), make([][]int, 0, set.Len())
	for i, single := range singles {
		if unit, found := index[hash(i)]; found {
			units[unit] = append(units[unit], i)
		} else {
			index[hash(i)], units = len(units), append(units, single)
		}
	}
	if len(units) == 1 {
		return singles // there is no other way to split them
	}
	return units
}

// withoutCopies leaves the copies of training images out of held, unless it has nothing else. It is for splits
// that cannot move the copies to the training part: those by whole groups, or with a stated number of training images.
func (s splitter) withoutCopies(held, train *Set) *Set {
	if s.firstRules {
		return held
	}
	if _, unseen := held.partition(held.isCopyOf(train)); unseen.Len() > 0 {
		return unseen
	}
	return held
}

// checkCopies refuses separate images that were read as part of the training folder, and warns of other copies of training images.
func (d *Dataset) checkCopies() error {
	own := d.ownParts()
	for _, part := range []struct {
		name, path string
		images     *Set
	}{{"validation", d.Source.Validation, own.Validation}, {"test", d.Source.Test, own.Test}} {
		if part.images == nil {
			continue
		}
		inTrainingFolder := strings.HasPrefix(part.path, d.Source.Data+string(filepath.Separator))
		switch copies := part.images.CopiesOf(own.Train); {
		case copies == part.images.Len() && inTrainingFolder && d.Source.SplitRules != FirstRules:
			return fmt.Errorf("--%s names training data: all its %d images are among the training images", part.name, copies)
		case copies > 0:
			d.warn("%d of the %d %s images are copies of training images, which flatters a model", copies, part.images.Len(), part.name)
		}
	}
	return nil
}

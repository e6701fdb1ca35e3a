package superres

import (
	"context"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/disintegration/imaging"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
	"kronoscope/model/internal/team"
)

// sizes are those at which a mixture sees each photograph. The copies are further examples, sharper and softer.
var sizes = []float64{1.3, 1.15, 1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5}

// tiles cuts about so many low-resolution pixels from the photographs, an equal share from each that has enough.
func (p photographs) tiles(ctx context.Context, pixels int, o Options, progress data.Progress) ([]tile, []string, error) {
	cut, failures := make([][]tile, len(p.files)), make([]error, len(p.files))
	done := newCounter(progress, "reading photographs", len(p.files))
	err := team.Each(ctx, min(team.Count(o.Threads), mostReaders), len(p.files), func(i int) {
		defer done.add()
		var truth plane
		if truth, failures[i] = p.luma(p.files[i]); failures[i] == nil {
			cut[i] = tilesOf(truth, pixels/len(p.files), rand.New(rand.NewPCG(o.Seed, uint64(i))))
		}
	})
	if err != nil {
		return nil, nil, err
	}
	var warnings []string
	for _, failure := range failures {
		if failure != nil {
			warnings = append(warnings, "left out "+failure.Error())
		}
	}
	if len(warnings) == len(p.files) {
		return nil, nil, fmt.Errorf("there is no photograph to learn from in %s: %s", p.source, warnings[0])
	}
	return slices.Concat(cut...), warnings, nil
}

// tilesOf takes pieces of a photograph, at each of the sizes, in a random order until it has so many pixels.
func tilesOf(truth plane, pixels int, rng *rand.Rand) (tiles []tile) {
	type piece struct {
		image.Rectangle
		size float64
	}
	var pieces []piece
	for _, size := range sizes {
		across, down := int(float64(truth.w)*size)/(2*tileSide)+1, int(float64(truth.h)*size)/(2*tileSide)+1
		for i := range across * down {
			x, y := i%across, i/across
			pieces = append(pieces, piece{image.Rect(x*truth.w/across, y*truth.h/down, (x+1)*truth.w/across, (y+1)*truth.h/down), size})
		}
	}
	rng.Shuffle(len(pieces), func(i, j int) { pieces[i], pieces[j] = pieces[j], pieces[i] })
	for _, piece := range pieces {
		large := truth.crop(piece.Rectangle).resized(piece.size).even()
		low := large.shrink()
		for i, v := range low.pix { // about as coarse as the luma of an 8-bit colour file
			low.pix[i] = float32(math.Round(2*float64(v)) / 2)
		}
		t := newTile(low.crop(low.bounds().Inset(-reach)))
		t.truth = large.crop(large.bounds().Inset(-2 * reach))
		tiles = append(tiles, t)
		if pixels -= len(low.pix); pixels <= 0 {
			break
		}
	}
	return tiles
}

// resized scales a plane of whole levels by the cubic kernel.
func (p plane) resized(by float64) plane {
	grey := image.NewGray(p.bounds())
	for i, v := range p.pix {
		grey.Pix[i] = uint8(v)
	}
	out := newPlane(int(float64(p.w)*by), int(float64(p.h)*by))
	small := imaging.Resize(grey, out.w, out.h, imaging.CatmullRom)
	for i := range out.pix {
		out.pix[i] = float32(small.Pix[4*i])
	}
	return out
}

// missing fills dst with what the tile's enlargement still lacks about a place, turned and signed as its patch is.
func (t *tile) missing(dst []float32, p place) {
	var upright [detailArea]float32
	for i := range detailSide {
		at := (2*int(p.y)-1+i)*t.high.w + 2*int(p.x) - 1
		for j := range detailSide {
			upright[i*detailSide+j] = t.truth.pix[at+j] - t.high.pix[at+j]
		}
	}
	detailSquares.take(dst, p.turn, plane{detailSide, detailSide, upright[:]}, 0, 0)
	kernel.Scale(dst, p.sign(), dst)
}

var detailSquares = newSquares(detailSide, plane{w: detailSide})

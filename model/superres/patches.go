package superres

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/internal/team"
)

const (
	side        = 10 // of a patch
	area        = side * side
	layers      = 5
	patchValues = layers * area
	features    = patchValues - area

	featureReach = 2 // pixels beyond a patch that its derivatives read
	leastSide    = side + 2*featureReach

	// A run file holds only where its patches came from, so whatever changes
	// which are drawn stops old runs from resuming.
	trainPatches  = 10_000
	turnedPatches = 40_000
	testPatches   = 1_000

	mostReaders = 4 // each holds a whole photograph
)

// LayerNames says what each visible layer holds, in the order of the model's
// arrays: U, U_2, U_3….
func LayerNames() []string {
	return []string{"Residual", "Slope across", "Slope down", "Curvature across", "Curvature down"}
}

// Fits reports whether m has the shape that [New] needs. To learn what a run was
// trained on, ask the Kind of its data: [data.Kind.Upscales].
func Fits(m *model.Model) bool {
	s := m.Shape()
	return s.Channels == layers && s.Image == data.Size{Rows: side, Cols: side}
}

// putFeatures fills the last four layers of a patch whose corner is (x, y) in
// the bicubic enlargement: [−1 0 1] and [1 0 −2 0 1], across and down.
func putFeatures(patch []float32, bicubic plane, x, y int) {
	for i := range side {
		at := func(dx, dy int) *[side]float32 { return (*[side]float32)(bicubic.pix[(y+i+dy)*bicubic.w+x+dx:]) }
		layer := func(n int) *[side]float32 { return (*[side]float32)(patch[n*area+i*side:]) }
		difference(layer(1), at(-1, 0), at(1, 0))
		difference(layer(2), at(0, -1), at(0, 1))
		secondDifference(layer(3), at(-2, 0), at(0, 0), at(2, 0))
		secondDifference(layer(4), at(0, -2), at(0, 0), at(0, 2))
	}
}

func difference(dst, before, after *[side]float32) {
	for j := range dst {
		dst[j] = after[j] - before[j]
	}
}

func secondDifference(dst, before, here, after *[side]float32) {
	for j := range dst {
		dst[j] = (after[j] - here[j]) - (here[j] - before[j])
	}
}

// A sampling says how many patches to draw, and what to keep of each.
type sampling struct {
	patches, values int
	// cut fills a patch's values. Its corner is (x, y) in both planes.
	cut func(patch []float32, truth, bicubic plane, x, y int)
}

// cutUpright takes the five layers as they lie in the photograph.
func cutUpright(patch []float32, truth, bicubic plane, x, y int) {
	for i := range side {
		difference((*[side]float32)(patch[i*side:]), (*[side]float32)(bicubic.row(y + i)[x:]), (*[side]float32)(truth.row(y + i)[x:]))
	}
	putFeatures(patch, bicubic, x, y)
}

// drawFrom takes n patches from a photograph, at random even offsets.
//
// The half-size image is rounded, as a file would be. That also leaves every
// later sum exact in float32, so all processors make the same patches.
func (s sampling) drawFrom(truth plane, n int, rng *rand.Rand) []float32 {
	bicubic := truth.shrink().quantise().enlarge()
	patches := make([]float32, n*s.values)
	for patch := range slices.Chunk(patches, s.values) {
		x := featureReach + 2*rng.IntN((truth.w-leastSide)/2+1)
		y := featureReach + 2*rng.IntN((truth.h-leastSide)/2+1)
		s.cut(patch, truth, bicubic, x, y)
	}
	return patches
}

// KindFor returns the kind of patches that a preset of package train is meant for.
func KindFor(preset string) data.Kind {
	if preset == "accurate" {
		return data.TurnedSuperResolution
	}
	return data.SuperResolution
}

// Patches draws 10,000 training patches, or 40,000 turned ones, and 1,000 test patches
// from the photographs in and below a folder, or from one file, or from the embedded
// photographs if path is empty. Each is the five layers, one above another.
//
// The same photographs always give the same patches, and the result's
// Source.Data is a path that gives them again.
func Patches(ctx context.Context, kind data.Kind, path string, progress data.Progress) (*data.Dataset, error) {
	s := sampling{trainPatches + testPatches, patchValues, cutUpright}
	switch {
	case !kind.Upscales():
		return nil, fmt.Errorf("%q is no kind of patches", kind)
	case kind == data.TurnedSuperResolution:
		s = sampling{turnedPatches + testPatches, patchValues, cutTurned}
	}
	p, err := findPhotographs(ctx, path)
	if err != nil {
		return nil, err
	}
	pixels, warnings, err := p.sample(ctx, s, progress)
	if err != nil {
		return nil, err
	}
	d, err := newDataset(p.name, pixels)
	if err != nil {
		return nil, err
	}
	d.Kind, d.Source, d.Warnings, d.Inputs = kind, data.Source{Data: p.source}, warnings, p.inputs()
	return d, nil
}

// sample returns the patches end to end, and says which photographs were left out.
func (p photographs) sample(ctx context.Context, s sampling, progress data.Progress) (values []float32, warnings []string, err error) {
	drawn, warnings, err := p.draw(ctx, s, progress)
	if err != nil {
		return nil, nil, err
	}
	if len(drawn) == 0 {
		return nil, nil, fmt.Errorf("there is no photograph to learn from in %s: %s", p.source, warnings[0])
	}
	// The photographs take turns, so that any stretch of the set is a fair sample.
	values = make([]float32, 0, s.patches*s.values)
	for i := range s.patches {
		values = append(values, drawn[i%len(drawn)][i/len(drawn)*s.values:][:s.values]...)
	}
	return values, warnings, nil
}

func newDataset(name string, pixels []float32) (*data.Dataset, error) {
	size, cut := data.Size{Rows: layers * side, Cols: side}, len(pixels)-testPatches*patchValues
	train, err := data.NewSet(size, pixels[:cut], nil, nil)
	if err != nil {
		return nil, err
	}
	test, err := data.NewSet(size, pixels[cut:], nil, nil)
	if err != nil {
		return nil, err
	}
	d, err := data.NewDataset(name, train, test)
	if err != nil {
		return nil, err
	}
	d.Channels = layers
	return d, nil
}

// draw returns an equal share of the patches from each photograph that can be
// used, and says why the others cannot.
func (p photographs) draw(ctx context.Context, s sampling, progress data.Progress) (drawn [][]float32, warnings []string, err error) {
	share := (s.patches + len(p.files) - 1) / len(p.files)
	patches, failures := make([][]float32, len(p.files)), make([]error, len(p.files))
	done := newCounter(progress, "reading photographs", len(p.files))
	err = team.Each(ctx, min(runtime.GOMAXPROCS(0), mostReaders), len(p.files), func(i int) {
		defer done.add()
		truth, err := p.luma(p.files[i])
		if err != nil {
			failures[i] = err
			return
		}
		patches[i] = s.drawFrom(truth, share, rand.New(rand.NewPCG(1, uint64(i))))
	})
	if err != nil {
		return nil, nil, err
	}
	var usable []string
	for i, failure := range failures {
		if failure != nil {
			warnings = append(warnings, "left out "+failure.Error())
		} else {
			usable = append(usable, p.files[i])
		}
	}
	switch len(usable) {
	case len(p.files):
		return patches, nil, nil
	case 0:
		return nil, warnings, nil
	}
	p.files = usable // each of these must now give more patches
	drawn, more, err := p.draw(ctx, s, progress)
	return drawn, append(warnings, more...), err
}

// counter reports the progress of work that several goroutines share.
type counter struct {
	mu          sync.Mutex
	progress    data.Progress
	stage       string
	done, total int64
}

func newCounter(progress data.Progress, stage string, total int) *counter {
	return &counter{progress: progress, stage: stage, total: int64(total)}
}

func (c *counter) add() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.done++
	if c.progress != nil {
		c.progress(c.stage, c.done, c.total)
	}
}

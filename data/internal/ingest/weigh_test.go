package ingest_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
)

// faces draws ten like pictures of each of some people, lit from the left.
func faces(people int, size data.Size) sample {
	random := rand.New(rand.NewPCG(1, 2))
	s := sample{size: size}
	for range people {
		skin, eyes := 90+100*random.Float64(), 0.3+0.1*random.Float64()
		for range 10 {
			shift := random.NormFloat64() / 50
			var pixels []uint8
			for j := range area(size) {
				x, y := (float64(j%size.Cols)+0.5)/float64(size.Cols)+shift, (float64(j/size.Cols)+0.5)/float64(size.Rows)
				spot := func(cx, cy, wide float64) float64 {
					across, down := (x-cx)/wide, (y-cy)/0.07
					return math.Exp(-across*across - down*down)
				}
				shade := skin*(1-0.7*(spot(0.3, eyes, 0.1)+spot(0.7, eyes, 0.1)+spot(0.5, 0.8, 0.2))) + 30*(1-x) + 2*random.NormFloat64()
				pixels = append(pixels, uint8(shade))
			}
			s.images = append(s.images, pixels)
		}
	}
	return s
}

// inColumns returns a matrix with an image in each column.
func (s sample) inColumns() string {
	var values []byte
	for j := range area(s.size) {
		for _, pixels := range s.images {
			values = append(values, pixels[j])
		}
	}
	return npyOf(values, area(s.size), len(s.images))
}

func TestTheSmootherReadingWins(t *testing.T) {
	for _, size := range []data.Size{{Rows: 32, Cols: 32}, {Rows: 28, Cols: 23}} {
		s := faces(40, size)
		for _, file := range []string{s.inColumns(), s.npy(area(size)), s.npy(size.Rows, size.Cols)} {
			d := mustOpen(t, data.Source{Data: saved(t, file)})
			s.check(t, d.All, 0)
			wantWarnings(t, d)
		}
	}
}

func TestTwoSmoothReadingsAreAskedAbout(t *testing.T) {
	var values []byte
	for i := range 196 * 256 { // smooth along all four of the axes that it can be folded to
		row, col := i/256, i%256
		wave := func(at, side int) float64 { return math.Cos(math.Pi * float64(at) / float64(side-1)) }
		values = append(values, byte(128+30*(wave(row/14, 14)+wave(row%14, 14)+wave(col/16, 16)+wave(col%16, 16))))
	}
	src := data.Source{Data: saved(t, npyOf(values, 196, 256))}
	if choices := wantAmbiguous(t, src, "shape"); !slices.Equal(choices, []string{"16x16", "14x14"}) {
		t.Errorf("offered %q", choices)
	}
	src.Shape = data.Size{Rows: 14, Cols: 14}
	if d := mustOpen(t, src); d.All.Len() != 256 {
		t.Errorf("got %d images", d.All.Len())
	}
}

func TestImagesOnTheirSideAreTurnedOrAskedAbout(t *testing.T) {
	people, written := faces(4, data.Size{Rows: 32, Cols: 32}), digits(40, square).with()
	for path, s := range map[string]sample{
		saved(t, people.transposed().npy(1024)): people, saved(t, written.transposed().npy(28, 28)): written,
	} {
		d := mustOpen(t, data.Source{Data: path})
		s.check(t, d.All, 0)
		s.check(t, mustOpen(t, d.Source).All, 0)
		s.check(t, mustOpen(t, data.Source{Data: path, Transpose: true}).All, 0)
		s.transposed().check(t, mustOpen(t, data.Source{Data: path, AsStored: true}).All, 0)
		wantAsFormerly(t, path, s.transposed())
	}
	wantAmbiguous(t, data.Source{Data: saved(t, people.transposed().npy(32, 32))}, "transpose")
	people.check(t, mustOpen(t, data.Source{Data: saved(t, people.npy(1024))}).All, 0)
	if d := mustOpen(t, inCases("colour-planes-by-rows.mat")); len(d.Doubts) != 1 || d.Doubts[0].Setting != "transpose" {
		t.Errorf("a sky at the left gave the doubts %v", d.Doubts)
	}
}

func TestShoesAreNotTakenForOnesOnTheirSide(t *testing.T) {
	fashion, shoes := mustOpen(t, data.Source{Data: "fashion-sample"}).All, sample{size: square}
	for i := 8000; i < 9000; i++ { // none is among the upright examples
		if fashion.Classes[fashion.Label(i)] == "Sneaker" {
			shoes.images = append(shoes.images, fashion.Bytes(i))
		}
	}
	shoes.check(t, mustOpen(t, data.Source{Data: saved(t, shoes.npy(784))}).All, 0)
	shoes.check(t, mustOpen(t, data.Source{Data: saved(t, shoes.transposed().npy(784))}).All, 0)
}

func TestFeaturesDoNotPassForImages(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var spectra []byte
	for range 60 {
		level := 128.0
		for range 100 {
			level += 3 * random.NormFloat64()
			spectra = append(spectra, byte(level))
		}
	}
	wantWarnings(t, mustOpen(t, data.Source{Data: saved(t, npyOf(spectra, 60, 100))}), "features and not images")
	// Ten measures, three times over, as in the Wisconsin table; and 64 unrelated ones.
	for _, shape := range []data.Size{{Rows: 3, Cols: 10}, {Rows: 1, Cols: 64}} {
		var text strings.Builder
		for range 50 {
			measures := make([]float64, shape.Cols)
			for j := range measures {
				measures[j] = random.NormFloat64()
			}
			for j := range area(shape) {
				fmt.Fprintf(&text, "%.3f,", measures[j%shape.Cols]+random.NormFloat64()/4)
			}
			text.WriteString("\n")
		}
		wantWarnings(t, mustOpen(t, data.Source{Data: saved(t, text.String())}), "features and not images")
	}
}

func TestDimValuesAreBrightened(t *testing.T) {
	s := digits(12, square)
	src := data.Source{Data: saved(t, s.lines("{label},{pixels}\n", ",", func(v uint8) string { return fmt.Sprint(float64(v) / 2550) }))}
	d := mustOpen(t, src)
	s.check(t, d.All, 0.01)
	wantWarnings(t, d)
}

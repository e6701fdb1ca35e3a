package guess

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"kronoscope/data/internal/format/picture"
)

const glyphSide = 10

// glyph crops an image to its ink, and returns it small, with mean 0 and norm 1; or nil if it is blank.
func glyph(image picture.Plane) []float64 {
	low, high := slices.Min(image.Pixels), slices.Max(image.Pixels)
	if !(high > low) {
		return nil
	}
	paper := paperOf(image)
	ink := func(row, col int) float32 {
		return float32(math.Abs(float64(image.Pixels[row*image.Cols+col]-paper))) / (high - low)
	}
	top, bottom, left, right := image.Rows, 0, image.Cols, 0
	for i := range image.Pixels {
		if row, col := i/image.Cols, i%image.Cols; ink(row, col) > 0.5 {
			top, bottom, left, right = min(top, row), max(bottom, row+1), min(left, col), max(right, col+1)
		}
	}
	if bottom == 0 {
		return nil
	}
	// A square frame keeps a 1 thin.
	side := max(bottom-top, right-left)
	top, left = (top+bottom-side)/2, (left+right-side)/2
	frame := picture.Plane{Rows: side, Cols: side, Pixels: make([]float32, side*side)}
	for i := range frame.Pixels {
		if row, col := top+i/side, left+i%side; row >= 0 && row < image.Rows && col >= 0 && col < image.Cols {
			frame.Pixels[i] = ink(row, col)
		}
	}
	var small []float64
	for _, v := range frame.Resize(glyphSide, glyphSide).Pixels {
		small = append(small, float64(v))
	}
	floats.AddConst(-stat.Mean(small, nil), small)
	floats.Scale(1/max(floats.Norm(small, 2), 1e-9), small)
	return small
}

// similarity returns how well the images match the nearest of the examples, as a
// mean correlation: as they are, and with rows and columns swapped.
func similarity(images, examples []picture.Plane) (upright, transposed float64) {
	var known [][]float64
	for _, example := range examples {
		if g := glyph(example); g != nil {
			known = append(known, g)
		}
	}
	nearest := func(g []float64) (best float64) {
		for _, k := range known {
			best = max(best, floats.Dot(g, k))
		}
		return best / float64(len(images))
	}
	swapped := make([]float64, glyphSide*glyphSide)
	for _, image := range images {
		if g := glyph(image); g != nil {
			for i, v := range g {
				swapped[i%glyphSide*glyphSide+i/glyphSide] = v
			}
			upright, transposed = upright+nearest(g), transposed+nearest(swapped)
		}
	}
	return upright, transposed
}

// onPaper tells drawings from photographs, by how much of each of their four edges is black, or else white.
func onPaper(images []picture.Plane) float64 {
	rows, cols := images[0].Rows, images[0].Cols
	edges := [4]struct{ start, step, count int }{{0, 1, cols}, {(rows - 1) * cols, 1, cols}, {0, cols, rows}, {cols - 1, cols, rows}}
	var dark, light [4]float64 // the share of each edge
	for _, image := range images {
		low, high := slices.Min(image.Pixels), slices.Max(image.Pixels)
		for k, edge := range edges {
			for i := range edge.count {
				share := 1 / float64(edge.count*len(images))
				if v := image.Pixels[edge.start+i*edge.step]; v <= low+(high-low)/4 {
					dark[k] += share
				} else if v >= high-(high-low)/4 {
					light[k] += share
				}
			}
		}
	}
	return max(slices.Min(dark[:]), slices.Min(light[:]))
}

// lopsidedness returns how much more symmetric the mean image is from top to bottom than from side to side.
// Upright faces, objects and scenes are the other way round. Where the edges lie counts too, since light from one side leaves that alone.
func lopsidedness(images []picture.Plane) (ofShades, ofEdges float64) {
	rows, cols := images[0].Rows, images[0].Cols
	mean, edges := make([]float64, rows*cols), make([]float64, (rows-1)*(cols-1))
	for _, image := range images {
		for i, v := range image.Pixels {
			mean[i] += float64(v)
		}
		for i := range edges {
			corner := image.Pixels[i+i/(cols-1):]
			a, b, c, d := float64(corner[0]), float64(corner[1]), float64(corner[cols]), float64(corner[cols+1])
			edges[i] += math.Abs(a-b) + math.Abs(c-d) + math.Abs(a-c) + math.Abs(b-d)
		}
	}
	return asymmetry(mean, cols), asymmetry(edges, cols-1)
}

// asymmetry returns how much more an image differs from its mirror image than from itself upside down.
func asymmetry(image []float64, cols int) float64 {
	rows := len(image) / cols
	var sideToSide, topToBottom float64
	for i, v := range image {
		row, col := i/cols, i%cols
		across, down := v-image[row*cols+cols-1-col], v-image[(rows-1-row)*cols+col]
		sideToSide, topToBottom = sideToSide+across*across, topToBottom+down*down
	}
	return sideToSide / topToBottom
}

// Sideways is how strongly images seem to lie on their side.
type Sideways int

// The grades, from the weakest.
const (
	Upright    Sideways = iota
	Perhaps             // as are ramps of light, and shapes such as fish
	LikeOnes            // transposed, they match digits far better, but only as shoes, cars and other wide shapes match the digit 1
	Likely              // they match upright examples better when transposed, or are alike above and below as faces are left and right
	LikeDigits          // they are Likely, and transposed match handwritten digits far better
)

// HowSideways judges images. It calls examples for upright drawings, made of strokes and solid.
func HowSideways(images []picture.Plane, examples func() (digits, clothes []picture.Plane)) Sideways {
	const someEdges, tooRegular = 1.5, 500
	paper := onPaper(images)
	shades, edges := lopsidedness(images)
	lopsided := shades > 4 || shades*edges > 6
	likely := lopsided && paper < 0.5 && edges > someEdges && edges < tooRegular
	if paper > 1.0/3 {
		const likeDigits, far, solid = 0.7, 0.12, 1.3
		digits, clothes := examples()
		digit, turnedDigit := similarity(images, digits)
		garment, turnedGarment := similarity(images, clothes)
		// A poorer match needs a wider lead. Any two solid shapes match well, and fewer strokes are less like a digit.
		wins := func(turned, lead, sum float64) bool { return turned-max(digit, garment) > max(lead, sum-turned) }
		strokes := crossings(images)
		likely = likely || strokes > solid && wins(turnedDigit, 0.035, 0.77+0.2*max(0, 1.6-strokes)) || wins(turnedGarment, 0.07, 0.96)
		switch plain := max(digit, turnedDigit) > likeDigits && math.Abs(digit-turnedDigit) > far; {
		case likely && plain && turnedDigit > digit:
			return LikeDigits
		case likely:
		case plain && turnedDigit > digit:
			return LikeOnes
		case plain:
			return Upright
		}
	}
	switch {
	case likely:
		return Likely
	case lopsided:
		return Perhaps
	}
	return Upright
}

// crossings returns how many strokes the mean line through a drawing meets, along its rows or else its columns. It is 1 for solid shapes.
func crossings(images []picture.Plane) float64 {
	var strokes, lines [2]float64
	for _, image := range images {
		paper, faint := paperOf(image), (slices.Max(image.Pixels)-slices.Min(image.Pixels))/4
		inked := func(i int) bool { return max(image.Pixels[i]-paper, paper-image.Pixels[i]) > faint }
		met := map[[2]int]bool{}
		for i := range image.Pixels {
			place := [2]int{i / image.Cols, i % image.Cols}
			for way, step := range [2]int{1, image.Cols} {
				if line := [2]int{way, place[way]}; inked(i) && (place[1-way] == 0 || !inked(i-step)) {
					if strokes[way]++; !met[line] {
						met[line], lines[way] = true, lines[way]+1
					}
				}
			}
		}
	}
	return max(strokes[0]/lines[0], strokes[1]/lines[1])
}

// paperOf returns the darkest or the lightest shade of a drawing, whichever its corners are nearer.
func paperOf(image picture.Plane) float32 {
	low, high := slices.Min(image.Pixels), slices.Max(image.Pixels)
	if image.Pixels[0]+image.Pixels[len(image.Pixels)-1] > low+high {
		return high
	}
	return low
}

package picture

import (
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"maps"
	"slices"
)

const (
	frameDelay         = 12  // hundredths of a second
	lastDelay          = 250 // before it starts again
	maxAnimationPixels = 4e6 // of one frame
)

// CheckAnimation is [Page.Check] for an animation, all of whose frames are held in memory.
func (p Page) CheckAnimation() error {
	if err := p.Check(); err != nil {
		return err
	}
	if w, h := p.Pixels(); w*h > maxAnimationPixels {
		return fmt.Errorf("a GIF may have up to %g megapixels, and this would be %d×%d: lower the dpi or the size",
			maxAnimationPixels/1e6, w, h)
	}
	return nil
}

// WriteGIF draws the frames as an animation that loops. Its ground is opaque,
// since GIF cannot blend an edge into nothing.
func WriteGIF(w io.Writer, frames []Picture, page Page, style Style) error {
	if err := page.CheckAnimation(); err != nil {
		return err
	}
	if style.Ground == Transparent {
		style.Ground = Themed
	}
	width, height := page.Pixels()
	screen := Screen{Style: style}
	draw := func(i int) *image.RGBA { return screen.Draw(frames[i], width, height, page.DPI/72) }

	uses := map[color.RGBA]int{}
	for _, i := range []int{0, len(frames) / 4, len(frames) - 1} {
		for pixel := range slices.Chunk(draw(i).Pix, 4) {
			uses[opaque(pixel)]++
		}
	}
	palette, nearest := choosePalette(uses), map[color.RGBA]uint8{}
	animation := gif.GIF{Config: image.Config{ColorModel: palette, Width: width, Height: height}}
	for i := range frames {
		frame := image.NewPaletted(image.Rect(0, 0, width, height), palette)
		var last color.RGBA
		var index uint8
		for p, pix := 0, draw(i).Pix; p < len(frame.Pix); p++ {
			if col := opaque(pix[4*p:]); col != last {
				var known bool
				index, known = nearest[col]
				if !known {
					index = uint8(palette.Index(col))
					nearest[col] = index
				}
				last = col
			}
			frame.Pix[p] = index
		}
		animation.Image, animation.Delay = append(animation.Image, frame), append(animation.Delay, frameDelay)
	}
	animation.Delay[len(frames)-1] = lastDelay
	return gif.EncodeAll(w, &animation)
}

func opaque(pixel []uint8) color.RGBA { return color.RGBA{pixel[0], pixel[1], pixel[2], 255} }

// choosePalette picks up to 256 of the colours. Each in turn is the one that
// those before it serve worst, by distance and by use. Pictures are a few ramps
// of colour, which this covers closely enough to need no dithering.
func choosePalette(uses map[color.RGBA]int) color.Palette {
	const heavy = 200 // uses beyond these count no further
	colours := slices.SortedFunc(maps.Keys(uses), func(a, b color.RGBA) int {
		return cmp.Or(uses[b]-uses[a], int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B))
	})
	need := slices.Repeat([]int{1 << 30}, len(colours))
	var palette color.Palette
	for next := 0; len(palette) < 256 && need[next] > 0; next = slices.Index(need, slices.Max(need)) {
		chosen := colours[next]
		palette = append(palette, chosen)
		for i, col := range colours {
			r, g, b := int(col.R)-int(chosen.R), int(col.G)-int(chosen.G), int(col.B)-int(chosen.B)
			need[i] = min(need[i], (r*r+g*g+b*b)*min(uses[col], heavy))
		}
	}
	return palette
}

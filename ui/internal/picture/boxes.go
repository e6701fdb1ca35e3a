package picture

import (
	"image"
	"image/color"
	"math"
	"slices"
	"unicode"
)

// Boxes say where the parts of a picture fell on a page.
type Boxes struct {
	Page    Rect
	Data    []Rect // tiles, and the areas within axes
	Keys    []Rect // colour bars, which are painted as tiles but are no data
	Texts   []TextBox
	Omitted int // how many legend entries and captions gave way
}

// A TextBox is a line of text, from the top of its capitals to the foot of its tails.
type TextBox struct {
	Rect
	Text string
	Font Font
}

// Measure lays a picture out on a page, and paints nothing.
func Measure(p Picture, page Page, style Style) *Boxes {
	b := &Boxes{Page: Rect{W: page.Width, H: page.Height}}
	c := Canvas{Style: style, out: measuring{b}, scale: vectorGrid, bounds: b.Page, boxes: b}
	c.render(p)
	return b
}

// MarkData says that a box holds data, for a picture that draws it with anything but tiles.
func (c *Canvas) MarkData(r Rect) {
	if c.boxes != nil {
		c.boxes.Data = append(c.boxes.Data, r)
	}
}

func (c *Canvas) markKey(r Rect) {
	if c.boxes != nil {
		c.boxes.Data = slices.DeleteFunc(c.boxes.Data, func(d Rect) bool { return d == r })
		c.boxes.Keys = append(c.boxes.Keys, r)
	}
}

func (c *Canvas) markOmitted(n int) {
	if c.boxes != nil {
		c.boxes.Omitted += n
	}
}

// DataShare is the share of the page that data covers.
func (b *Boxes) DataShare() float64 {
	const samples = 250 // each way
	covered := make([]bool, samples*samples)
	index := func(at, length float64) int { return min(max(int(math.Round(at/length*samples)), 0), samples) }
	count := 0
	for _, r := range b.Data {
		left, right := index(r.X, b.Page.W), index(r.Right(), b.Page.W)
		for y := index(r.Y, b.Page.H); y < index(r.Bottom(), b.Page.H); y++ {
			for at := y*samples + left; at < y*samples+right; at++ {
				if !covered[at] {
					covered[at] = true
					count++
				}
			}
		}
	}
	return float64(count) / float64(len(covered))
}

// Unprintable lists the characters of the texts that the font lacks.
func (b *Boxes) Unprintable() string {
	var lacking []rune
	for _, t := range b.Texts {
		for _, r := range t.Text {
			if t.Font.face().metric(r).missing && !unicode.IsSpace(r) && !slices.Contains(lacking, r) {
				lacking = append(lacking, r)
			}
		}
	}
	return string(lacking)
}

// inked is the smallest box that holds all the others.
func (b *Boxes) inked() Rect {
	all := slices.Concat(b.Data, b.Keys)
	for _, t := range b.Texts {
		all = append(all, t.Rect)
	}
	if len(all) == 0 {
		return b.Page
	}
	lo, hi := Point{all[0].X, all[0].Y}, Point{all[0].X, all[0].Y}
	for _, r := range all {
		lo, hi = Point{min(lo.X, r.X), min(lo.Y, r.Y)}, Point{max(hi.X, r.Right()), max(hi.Y, r.Bottom())}
	}
	return Rect{lo.X, lo.Y, hi.X - lo.X, hi.Y - lo.Y}
}

// FitHeight gives the page the height that suits a picture. It starts from the
// page's own, grows while the data is cramped or leaves the sides blank, and
// cuts off what stays blank above and below.
func FitHeight(p Picture, page Page, style Style) Page {
	const (
		enough  = 0.63   // of the page, under data
		spanned = 0.93   // of its width
		tallest = 9 * 72 // points: the text of a journal's page
		growth  = 1.1
	)
	best, bestMerit := page, math.Inf(-1)
	for height := page.Height; height <= max(page.Height, min(tallest, 2.6*page.Width)); height *= growth {
		try, boxes := trim(p, Page{page.Width, math.Ceil(height), page.DPI}, style)
		share, span := boxes.DataShare(), boxes.inked().W/page.Width
		if share >= enough && span >= spanned && boxes.Omitted == 0 {
			return try
		}
		merit := share - 0.05*float64(min(boxes.Omitted, 2)) - 0.02*try.Height/try.Width
		if merit > bestMerit {
			best, bestMerit = try, merit
		}
	}
	return best
}

// trim shortens a page by the blank above and below its picture, and repeats while the page still shrinks.
func trim(p Picture, page Page, style Style) (Page, *Boxes) {
	const margins, rounds = 5, 3
	boxes := Measure(p, page, style)
	for range rounds {
		shorter := page
		shorter.Height = max(minPagePoints, math.Ceil(boxes.inked().H+margins))
		if shorter.Height >= page.Height-1 {
			break
		}
		after := Measure(p, shorter, style)
		if after.DataShare() <= boxes.DataShare() || after.Omitted > boxes.Omitted {
			break
		}
		page, boxes = shorter, after
	}
	return page, boxes
}

// measuring is a surface that records where things fall, and paints nothing.
type measuring struct{ *Boxes }

func (measuring) fill(Rect, color.NRGBA)               {}
func (measuring) polygon([]Point, color.NRGBA)         {}
func (measuring) stroke([]Point, Pen)                  {}
func (measuring) resolution(Rect, int, int) (h, w int) { return 1, 1 }
func (m measuring) image(r Rect, _ *image.RGBA)        { m.Data = append(m.Data, r) }

func (m measuring) text(at Point, s string, f Font) {
	const tail = 0.2 // ems below the baseline
	above, height := capHeight*f.Size, (capHeight+tail)*f.Size
	box := Rect{at.X, at.Y - above, f.Width(s), height}
	if f.Upwards {
		box = Rect{at.X - above, at.Y - f.Width(s), height, f.Width(s)}
	}
	m.Texts = append(m.Texts, TextBox{box, s, f})
}

package picture

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"kronoscope/model/words"
)

// Confusion shows how often each class was taken for each other.
type Confusion struct {
	Classes []string
	Counts  []int // true classes down, predicted ones across, row-major
	Shares  bool  // write percentages of each true class, not counts

	among bool // it is one of some [Confusions]
	most  int  // the end of their shared scale of counts
}

// Draw implements [Picture]. The spot is the cell.
func (m Confusion) Draw(c *Canvas, box Rect) {
	heat := m.heatMap(c)
	width, height := min(box.W, 1.35*box.H+c.Em(9)), min(box.H, box.W)
	if c.Style.Print { // the colour bar lies underneath
		width, height = min(box.W, 1.1*box.H), min(box.H, 1.25*box.W)
	}
	if c.Style.Panel { // where the numbers and the pointer say all that a colour bar would
		heat.noBar, width = true, min(box.W, 3.5*box.H)
	}
	if m.among && c.Style.Print {
		heat.noBar, heat.RowTitle, heat.ColTitle = true, "", ""
		width = min(box.W, 1.35*box.H)
	}
	heat.Draw(c, c.centred(box, width, height))
}

// Confusions are several matrices, each under its name. In print they share one colour bar, and one line says what their axes are.
type Confusions struct {
	Names    []string
	Matrices []Confusion
	Cols     int
}

// Draw implements [Picture].
func (all Confusions) Draw(c *Canvas, box Rect) {
	grid := Grid{Cols: all.Cols, Reflows: true}
	most := 0
	for _, m := range all.Matrices {
		most = max(most, slices.Max(m.Counts))
	}
	first := all.Matrices[0]
	first.most = most
	for i, m := range all.Matrices {
		m.among, m.most = true, most
		grid.Pictures = append(grid.Pictures, Titled{Title: all.Names[i], Picture: m})
	}
	if c.Style.Print {
		box = c.lessColourBar(box)
		f, heat := c.Small(), first.heatMap(c)
		bar := c.colourBar(box.Inset(max(0.65*box.W, box.W-c.Em(16)), 0, 0, 0), heat.Scale.Palette, heat.BarLabels...)
		c.Text(Point{box.X, box.Bottom() + c.Em(1.1)}, Left, f, f.Shorten("true class down, predicted across", bar.X-box.X-c.Em(0.5)))
	}
	grid.Draw(c, box)
}

func (m Confusion) heatMap(c *Canvas) HeatMap {
	n := len(m.Classes)
	totals := make([]int, n)
	for i, count := range m.Counts {
		totals[i/n] += count
	}
	share := func(row, col int) float64 { return float64(m.Counts[row*n+col]) / float64(max(1, totals[row])) }
	// Colour goes with the square root, so that rare mistakes show.
	shades := Matrix{n, n, make([]float32, n*n)}
	labels, most := []string{"0", "25%", "100%"}, 0
	if !m.Shares { // the bar counts images, as the cells do
		most = max(m.most, slices.Max(m.Counts), 1)
		labels = []string{"0", words.Count((most + 2) / 4), words.Count(most)}
	}
	for i, count := range m.Counts {
		shades.Data[i] = float32(math.Sqrt(float64(count) / float64(max(1, cmp.Or(most, totals[i/n])))))
	}
	palette := c.Style.Palette
	if palette == Diverging || c.Style.colourless() {
		palette = Blues
	}
	return HeatMap{
		Values: shades, Scale: Scale{0, 1, palette}, BarLabels: labels,
		RowNames: m.Classes, ColNames: m.Classes, RowTitle: "true class", ColTitle: "predicted",
		Stretch: true,
		Text: func(row, col int) string {
			switch percent := 100 * share(row, col); {
			case percent == 0:
				return ""
			case !m.Shares:
				return strconv.Itoa(m.Counts[row*n+col])
			case percent < 9.95:
				return fmt.Sprintf("%.1f", percent)
			default:
				return fmt.Sprintf("%.0f", percent)
			}
		},
		Tip: func(row, col int) []string {
			return []string{
				m.Classes[row] + " taken for " + m.Classes[col],
				fmt.Sprintf("%d of %d images, %.1f%%", m.Counts[row*n+col], totals[row], 100*share(row, col)),
			}
		},
	}
}

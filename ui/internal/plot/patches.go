package plot

import (
	"fmt"
	"strings"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Patches shows what a super-resolution model learns from, a handful to a page.
var Patches = Kind{Name: "patches", Draw: drawPatches, NeedsData: true, Aspect: 0.45}

func drawPatches(s Input, o Options) picture.Titled {
	const title, handful = "Patches", 24
	if s.Parts == nil {
		return withoutData(title, s.Run)
	}
	set, size, gallery := s.Parts.Train, s.Run.Data.Image, picture.Gallery{Least: 4}
	for _, name := range superres.LayerNames() {
		gallery.Rows = append(gallery.Rows, picture.GalleryRow{Label: name, Signed: true})
	}
	for i := range handful {
		values, one := make([]float32, set.Rows*set.Cols), picture.GalleryColumn{}
		set.Image((o.Page*handful+i)%set.Len(), values)
		for layer := range gallery.Rows {
			area := size.Rows * size.Cols
			one.Images = append(one.Images, picture.Matrix{Rows: size.Rows, Cols: size.Cols, Data: values[layer*area:][:area]})
		}
		gallery.Columns = append(gallery.Columns, one)
	}
	caption := "Some of " + words.Count(set.Len())
	if s.Run.Data.Kind == data.TurnedSuperResolution {
		caption += ", turned"
	}
	return picture.Titled{Title: title, Picture: gallery, Caption: caption + "; each tile to its own scale"}
}

// LayerFilters shows the filters of a super-resolution model. The page is the
// visible layer, and the one after the last shows them all.
var LayerFilters = Kind{Name: "filters", Draw: drawLayerFilters, Aspect: 0.95}

func drawLayerFilters(s Input, o Options) picture.Titled {
	m, axes := Options{}.onAxes(s.Run.Model)
	how := strings.TrimPrefix(axes, ",")
	var layers allBanks
	for i, name := range superres.LayerNames() {
		bank := FilterBank(m, i)
		bank.OwnScale = o.Bank.Contrast == OwnContrast
		if o.Page == i {
			return picture.Titled{Title: "Filters", Picture: layerBank{bank, name, how}}
		}
		layers.Pictures = append(layers.Pictures, picture.Titled{Title: name, Picture: bank})
	}
	return picture.Titled{Title: "Filters", Picture: layers, Caption: "Each layer's filters" + how}
}

type allBanks picture.Grid

func (all allBanks) Draw(c *picture.Canvas, box picture.Rect) {
	if box.W < c.Em(40) {
		picture.Message("Let this panel fill the window to see every layer.").Draw(c, box)
		return
	}
	picture.Grid(all).Draw(c, box)
}

// layerBank shows as much of a bank, from its corner, as can be made out.
type layerBank struct {
	picture.FilterBank
	name, how string
}

func (b layerBank) Draw(c *picture.Canvas, box picture.Rect) {
	const leastEms, marginEms = 1.8, 6
	fitting := max(2, int(min(box.W-c.Em(marginEms), box.H-c.Em(marginEms/2))/c.Em(leastEms)))
	caption := fmt.Sprintf("%d×%d%s", b.K, b.L, b.how)
	if max(b.K, b.L) > fitting {
		corner := Block{Rows: min(b.K, fitting), Cols: min(b.L, fitting)}
		b.Shown, b.Cols = corner.of(b.L), corner.Cols
		caption = fmt.Sprintf("the first %d×%d of %s", corner.Rows, corner.Cols, caption)
	}
	picture.Titled{Picture: b.FilterBank, Caption: b.name + ": " + caption}.Draw(c, box)
}

package plot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// Filters shows what each hidden unit looks for.
var Filters = Kind{Name: "filters", Draw: drawFilters, Measure: measureUse, Animated: true, Aspect: 0.95}

func measureUse(_ context.Context, s *Input, _ int) error {
	s.Use = metric.NewUnitUse(s.Run.Model, s.Parts.Train)
	return nil
}

// ArrangeBank gives the units that the bank shows when it is not zoomed.
func ArrangeBank(s Input, o Options) (Arrangement, error) {
	m, axes := o.onAxes(s.Run.Model)
	return o.arrangeBank(s, FilterBank(m, 0), axes != "")
}

func (o Options) arrangeBank(s Input, bank picture.FilterBank, onAxes bool) (Arrangement, error) {
	var use []float64
	if s.Use != nil && onAxes {
		use = s.Use.OnAxes
	} else if s.Use != nil {
		use = s.Use.Raw
	}
	return o.Bank.arrange(bank, use, onAxes)
}

// ForExport turns what only the window knows of into options that have flags. The bank shows the picked filters or,
// with none, those in view.
func (o Options) ForExport(s Input) Options {
	if s.Parts != nil {
		o.Image = o.chosen(s.Parts.HeldOut().Len())
	}
	b := &o.Bank
	if b.Picked != "" {
		b.Units, b.Top, b.Columns, b.Order = b.Picked, 0, 0, InPlace
	} else if b.Zoom != (Block{}) {
		if a, err := ArrangeBank(s, o); err == nil {
			a = a.zoomed(b.Zoom)
			b.Units, b.Top, b.Columns, b.Order = ListUnits(a.Units, s.Run.Shape().Hidden), 0, a.Cols, InPlace
		}
	}
	b.Picked, b.Zoom, b.Room = "", Block{}, Block{}
	return o
}

// withFixedUnits lists the units that the run shows now, so that every frame of its animation shows the same ones.
func (o Options) withFixedUnits(s Input) Options {
	a, err := ArrangeBank(s, o)
	resized := slices.ContainsFunc(s.Run.Changes, func(c train.Change) bool { return c.Is(train.Hidden) })
	if err == nil && !resized {
		o.Bank.Units, o.Bank.Top, o.Bank.Columns, o.Bank.Order = ListUnits(a.Units, s.Run.Shape().Hidden), 0, a.Cols, InPlace
	}
	return o
}

func drawFilters(s Input, o Options) picture.Titled {
	m, axes := o.onAxes(s.Run.Model)
	shape, bank := m.Shape(), FilterBank(m, 0)
	if o.Bank.Detail != nil {
		return drawDetail(s, bank, *o.Bank.Detail, axes)
	}
	t := picture.Titled{Title: bankTitle(shape, o.Bank.Term)}
	a, err := o.arrangeBank(s, bank, axes != "")
	if terms := max(bank.Terms, 1); o.Bank.Term > terms {
		err = fmt.Errorf("the model has %s, so it has no term %d", words.Counted(terms, "term"), o.Bank.Term)
	}
	switch {
	case errors.Is(err, errUnmeasured) && s.Parts != nil:
		t.Picture = picture.Message("Trying the units…")
		return t
	case err != nil:
		t.Picture = picture.Message(words.Sentence(err.Error()))
		return t
	}
	arranged := len(a.Units)
	a = a.zoomed(o.Bank.View(a))
	ownScale := o.Bank.Contrast == OwnContrast || o.Bank.Contrast == AutoContrast && axes != ""
	picked, _, _ := o.Bank.Picked.In(shape.Hidden) // those of a layer that has since shrunk do not show
	show := func(bank picture.FilterBank) picture.Picture {
		bank.Shown, bank.Cols, bank.OwnScale, bank.Picked = a.Units, a.Cols, ownScale, picked
		return termsOf(bank, o.Bank.Term)
	}
	t.Picture, t.Caption = show(bank), bankCaption(shape, a, o.Bank.Order, axes)
	if ownScale {
		t.Caption += "; each to its own scale"
	}
	if o.Bank.Room != (Block{}) {
		t.Caption = panelCaption(shape, len(a.Units), arranged, axes != "")
	}
	if shape.Channels > 1 && !shape.Colour {
		var layers picture.Grid
		for layer := range shape.Channels {
			layers.Pictures = append(layers.Pictures, picture.Titled{
				Title: fmt.Sprint("Layer ", layer+1), Picture: show(FilterBank(m, layer)),
			})
		}
		t.Picture = layers
	}
	return t
}

// panelCaption is the bank's caption in the window, where one line must do.
func panelCaption(shape model.Shape, shown, arranged int, onAxes bool) string {
	caption := someOf(shown, shape.Hidden.Rows*shape.Hidden.Cols) + " filters"
	if onAxes {
		caption = someOf(shown, shape.Hidden.Rows*shape.Hidden.Cols) + " blends of the units' filters"
	}
	if !shape.Colour {
		caption += "; orange is +, blue −"
	}
	if shown < arranged {
		caption += ". Scroll or enlarge for more"
	}
	return strings.ToUpper(caption[:1]) + caption[1:]
}

func bankTitle(shape model.Shape, term int) string {
	switch {
	case shape.Layers() > 1:
		return fmt.Sprintf("Filters of layer %d, in pixels", shape.Layers())
	case shape.Has("W"):
		return "Filter bank W"
	case shape.Terms <= 1:
		return "Filter bank U⊗V"
	case term > 0:
		return fmt.Sprintf("Filter bank, term %d of %d", term, shape.Terms)
	}
	return fmt.Sprintf("Filter bank, %d terms", shape.Terms)
}

func bankCaption(shape model.Shape, a Arrangement, order Order, axes string) string {
	caption := fmt.Sprintf("%s filters of %s pixels from %s weights%s",
		words.Size(shape.Hidden), words.Size(shape.Image), words.Count(shape.Weights()), axes)
	if shape.Layers() > 1 {
		caption += "; each is a weighted sum of the filters below"
	}
	if a.summary != "" {
		caption = a.summary + " of " + caption
	}
	if order != InPlace {
		caption += ", by " + orders[order]
	}
	K, L := min(shape.Hidden.Rows, shape.Image.Rows), min(shape.Hidden.Cols, shape.Image.Cols)
	if a.summary == "" && axes != "" && shape.Layers() == 1 && shape.Channels <= 1 && shape.Terms <= 1 && K*L < len(a.Units) {
		caption += fmt.Sprintf(". The first %d×%d span every image, so the rest are empty", K, L)
	}
	return caption
}

// termsOf shows a bank's sum, one of its terms, or the sum beside each.
func termsOf(bank picture.FilterBank, term int) picture.Picture {
	switch {
	case bank.Terms <= 1 || term == 0:
		return bank
	case term > 0:
		return bank.Term(term - 1)
	}
	all := picture.Grid{Pictures: []picture.Picture{picture.Titled{Title: "sum", Picture: bank}}}
	for r := range bank.Terms {
		all.Pictures = append(all.Pictures, picture.Titled{Title: fmt.Sprint("term ", r+1), Picture: bank.Term(r)})
	}
	return all
}

// FilterBank gives the filters of a visible layer, counting from 0. Those of a model of colour images are in colour.
func FilterBank(m *model.Model, layer int) picture.FilterBank {
	bank, scale := layerFilters(m, layer)
	if !m.Shape().Colour || layer > 0 {
		return bank
	}
	// Each layer is standardised on its own. This puts the weights back in the proportions of pixels.
	for layer := 1; layer < m.Shape().Channels; layer++ {
		chroma, ownScale := layerFilters(m, layer)
		for _, weights := range [][]float32{chroma.U, chroma.W} {
			for i := range weights {
				weights[i] *= ownScale / scale
			}
		}
		bank.Chroma = append(bank.Chroma, chroma)
	}
	return bank
}

// layerFilters gives a copy of one layer's filters, and the scale of its pixels.
func layerFilters(m *model.Model, layer int) (picture.FilterBank, float32) {
	shape := m.Shape()
	bank := picture.FilterBank{K: shape.Hidden.Rows, L: shape.Hidden.Cols, I: shape.Image.Rows, J: shape.Image.Cols}
	bank.U, bank.V, bank.W = m.Filters(layer)
	if terms := len(bank.U) / (bank.K * bank.I); terms > 1 {
		bank.Terms = terms
	}
	return bank, LayerArray(m.Layers()[0], "scale", layer).Values[0]
}

package explore

import (
	"image/color"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/tab"
)

// runTable is a sortable table of runs, some of which are ticked. Its first
// column holds the ticks, and the rest are the columns proper.
type runTable struct {
	host    tab.Host
	widget  *widget.Table
	rows    []compare.Row
	columns []compare.Column
	widths  []float32 // that the columns need
	spread  []float32 // that they have

	sortedBy string // the name of a column; "" keeps the order given
	falling  bool

	ticks   []string      // the keys of rows, in the order that they were ticked
	ticked  []compare.Row // those rows
	chosen  bool          // the user has ticked some
	lines   func([]compare.Row) []int
	colours map[string]int // of the ticked rows' lines, by key
	version int            // counts the changes to ticked
}

// rowKey identifies a row across refreshes. The run in the window keeps one key, whichever file holds it.
func rowKey(r compare.Row) string {
	if r.Open {
		return ""
	}
	return r.Path
}

const cellPadding = 6

func newRunTable(h tab.Host, lines func([]compare.Row) []int) *runTable {
	t := &runTable{host: h, lines: lines}
	t.widget = widget.NewTable(func() (int, int) { return len(t.rows), len(t.columns) + 1 }, newTableCell, t.updateCell)
	t.widget.ShowHeaderRow, t.widget.HideSeparators, t.widget.StickyColumnCount = true, true, 2
	t.widget.CreateHeader = func() fyne.CanvasObject { return newHeading() }
	t.widget.UpdateHeader = t.updateHeader
	t.widget.OnSelected = func(id widget.TableCellID) {
		t.widget.UnselectAll()
		h.Kit().Unfocus() // or the table would take the space bar
		if id.Row >= 0 && id.Row < len(t.rows) {
			t.click(t.rows[id.Row], id.Col == 0)
		}
	}
	return t
}

// click ticks a row alone or, on its box, adds it to the others or takes it away.
func (t *runTable) click(r compare.Row, onBox bool) {
	t.chosen = true
	switch i := slices.Index(t.ticked, r); {
	case !onBox:
		t.tick([]compare.Row{r})
	case i >= 0:
		t.tick(slices.Delete(slices.Clone(t.ticked), i, i+1))
	default:
		t.tick(append(slices.Clip(t.ticked), r))
	}
}

func (t *runTable) tick(rows []compare.Row) {
	t.ticks = nil
	for _, r := range rows {
		t.ticks = append(t.ticks, rowKey(r))
	}
	t.refresh()
}

// readable is the ticked rows, without any damaged ones.
func (t *runTable) readable() []compare.Row {
	return slices.DeleteFunc(slices.Clone(t.ticked), func(r compare.Row) bool { return r.Run == nil })
}

func (t *runTable) setRows(rows []compare.Row) {
	t.rows, t.columns = rows, compare.Columns(rows)
	t.fitColumns()
	t.sortBy(t.sortedBy, t.falling)
}

func (t *runTable) sortBy(name string, falling bool) {
	t.sortedBy, t.falling = name, falling
	if name != "" {
		compare.Sort(t.rows, name, falling)
	}
	t.refresh()
}

func (t *runTable) refresh() {
	byKey := make(map[string]compare.Row, len(t.rows))
	for _, r := range t.rows {
		byKey[r.Path], byKey[rowKey(r)] = r, r
	}
	var ticked []compare.Row
	for _, key := range t.ticks {
		if r, ok := byKey[key]; ok {
			ticked = append(ticked, r)
			delete(byKey, r.Path) // so that it is ticked once
			delete(byKey, rowKey(r))
		}
	}
	if !slices.Equal(ticked, t.ticked) {
		t.ticked = ticked
		t.version++
	}
	t.colours = map[string]int{}
	readable := t.readable()
	for i, line := range t.lines(readable) {
		t.colours[rowKey(readable[i])] = line
	}
	t.widget.Refresh()
}

// rowHeight is that of a cell, with the gap that Fyne leaves under it.
func rowHeight() float32 { return 1.4*theme.TextSize() + 4 + theme.Padding() }

func cellFont(bold bool) picture.Font {
	return picture.Font{Size: float64(theme.TextSize()), Bold: bold}
}

func (t *runTable) fitColumns() {
	const widestEms = 22
	em := theme.TextSize()
	widths := []float32{2 * em}
	for _, c := range t.columns {
		width, longest := cellFont(true).Width(c.Title+" ▾"), 0
		for _, r := range t.rows {
			if text := c.Cell(r).Text; len(text) >= longest {
				width, longest = max(width, 1.04*cellFont(false).Width(text)), len(text)
			}
		}
		if c.Name == "name" {
			width += 2 * float64(em) // for the open run, which is bold
		}
		widths = append(widths, min(float32(width)+1.5*cellPadding, widestEms*em))
	}
	if len(widths) == len(t.widths) {
		for i, old := range t.widths {
			widths[i] = max(widths[i], old) // so that figures in motion do not shake the table
		}
	}
	t.widths = widths
	t.spreadColumns()
}

// spreadColumns lets the columns that fit share the room that is left, so that no figure is cut at the edge.
func (t *runTable) spreadColumns() {
	fit, left := 0, t.widget.Size().Width
	for ; fit < len(t.widths) && t.widths[fit] <= left; fit++ {
		left -= t.widths[fit] + theme.Padding()
	}
	old := t.spread
	t.spread = slices.Clone(t.widths)
	for i := range t.spread {
		if 0 < i && i < fit && fit < len(t.widths) {
			t.spread[i] += max(left, 0) / float32(fit-1)
		}
		if i >= len(old) || t.spread[i] != old[i] {
			t.widget.SetColumnWidth(i, t.spread[i])
		}
	}
}

// MinSize implements [fyne.Layout].
func (t *runTable) MinSize([]fyne.CanvasObject) fyne.Size { return t.widget.MinSize() }

// Layout implements [fyne.Layout].
func (t *runTable) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	t.widget.Resize(size)
	t.spreadColumns()
}

func (t *runTable) updateHeader(id widget.TableCellID, o fyne.CanvasObject) {
	h := o.(*heading)
	if id.Col < 0 || id.Col > len(t.columns) {
		return
	}
	if id.Col == 0 {
		label, rows := "☐", t.rows
		if len(t.ticked) > 0 {
			label, rows = "⊟", nil
		}
		h.tapped = func() {
			t.chosen = true
			t.tick(rows)
		}
		h.text.Set(label)
		return
	}
	c := t.columns[id.Col-1]
	title, falling := c.Title, c.HighFirst
	if c.Name == t.sortedBy {
		falling = !t.falling
		if t.falling {
			title += " ▾"
		} else {
			title += " ▴"
		}
	}
	h.tapped = func() { t.sortBy(c.Name, falling) }
	h.text.Set(title)
}

// A heading sorts by its column. A button would make every row as tall as itself.
type heading struct {
	widget.BaseWidget
	text   *control.Text
	tapped func()
}

func newHeading() *heading {
	h := &heading{text: control.NewText(""), tapped: func() {}}
	h.text.Bold = true
	h.ExtendBaseWidget(h)
	return h
}

// CreateRenderer implements [fyne.Widget].
func (h *heading) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(control.Pad(cellPadding, 2, h.text))
}

// Tapped implements [fyne.Tappable].
func (h *heading) Tapped(*fyne.PointEvent) { h.tapped() }

func newTableCell() fyne.CanvasObject {
	return container.NewStack(&canvas.Rectangle{CornerRadius: 4}, control.Pad(cellPadding, 2, canvas.NewText("", nil)))
}

func (t *runTable) updateCell(id widget.TableCellID, o fyne.CanvasObject) {
	if id.Row >= len(t.rows) || id.Col > len(t.columns) {
		return
	}
	r, ink := t.rows[id.Row], control.Style().Ink()
	ticked := slices.Contains(t.ticked, r)
	text, colour, ground, bold := "☐", ink.Muted, color.NRGBA{}, false
	if id.Col > 0 {
		c := t.columns[id.Col-1]
		text, bold = c.Cell(r).Text, r.Open && id.Col == 1
		if ticked || len(t.ticked) == 0 {
			colour = ink.Text
		}
		if len(t.ticked) > 0 && t.ticked[0].Run != nil && c.Setting && text != "" && text != c.Cell(t.ticked[0]).Text {
			ground = picture.Fade(ink.Series(1), 0.2)
		}
		if c.Name == "status" && (r.Run == nil || r.Run.Trouble != nil) {
			colour = ink.Bad
		}
		text = cellFont(bold).Shorten(text, float64(t.widths[id.Col]-cellPadding))
	} else if ticked {
		text, colour = "◼", ink.Series(t.colours[rowKey(r)])
	}

	parts := o.(*fyne.Container).Objects
	back, label := parts[0].(*canvas.Rectangle), parts[1].(*fyne.Container).Objects[0].(*canvas.Text)
	if label.Text != text || label.Color != colour || label.TextStyle.Bold != bold ||
		back.FillColor != ground || label.TextSize != theme.TextSize() {
		label.Text, label.Color, label.TextStyle.Bold, label.TextSize, back.FillColor = text, colour, bold, theme.TextSize(), ground
		o.Refresh()
	}
}

package plot

import (
	"fmt"
	"strconv"
)

// Flags are the arguments of a command, as they are gathered.
type Flags []string

// Switch adds a flag that takes no value, if it is on.
func (f *Flags) Switch(name string, on bool) {
	if on {
		*f = append(*f, "--"+name)
	}
}

// Text adds a flag with its value, unless that is empty.
func (f *Flags) Text(name, value string) {
	if value != "" {
		*f = append(*f, "--"+name, value)
	}
}

// Number adds a flag with its value, unless that is 0.
func (f *Flags) Number(name string, value float64) {
	if value != 0 {
		f.Text(name, strconv.FormatFloat(value, 'f', -1, 64))
	}
}

// Choice adds a flag with one of its names, unless that is the first.
func (f *Flags) Choice(name string, names []string, chosen int) {
	if chosen > 0 {
		f.Text(name, names[chosen])
	}
}

// Flags are those of `kronoscope figure` that give this look.
func (l Look) Flags() Flags {
	var f Flags
	if l.Print {
		f.Text("style", "print")
	}
	f.Number("width", l.Width)
	f.Number("height", l.Height)
	f.Number("dpi", l.DPI)
	f.Number("font-size", l.FontSize)
	f.Text("palette", l.Palette)
	f.Switch("dark", l.Dark)
	f.Switch("transparent", l.Transparent)
	f.Number("gap", l.Gap)
	f.Switch("per-filter", l.PerFilter)
	f.Text("title", l.Title)
	f.Switch("caption", l.Caption && l.Print)
	return f
}

// Flags are those of `kronoscope figure` that give these options, once they are [Options.Settled].
func (o Options) Flags(s Input) Flags {
	var f Flags
	f.Switch("raw", o.RawAxes)
	f.Switch("log", o.LogY)
	f.Switch("shares", o.Shares)
	f.Text("units", string(o.Bank.Units))
	f.Number("top", float64(o.Bank.Top))
	f.Choice("order", Orders, int(o.Bank.Order))
	f.Number("columns", float64(o.Bank.Columns))
	f.Choice("contrast", Contrasts, int(o.Bank.Contrast))
	if o.Bank.Term == EachTerm {
		f.Text("term", "each")
	} else {
		f.Number("term", float64(o.Bank.Term))
	}
	f.Number("images", float64(o.Images))
	if o.Page > 0 {
		f.Number("page", float64(o.Page+1))
	}
	if s.Parts != nil && (o.Image != 0 || o.Ringed) {
		f.Number("image", float64(o.chosen(s.Parts.HeldOut().Len())+1))
	}
	if o.Pair != nil {
		f.Text("cell", fmt.Sprintf("%d,%d", o.Pair.True+1, o.Pair.Predicted+1))
	}
	return f
}

package plot

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"kronoscope/ui/internal/picture"
)

// Options are all the choices about a figure: what it holds, and how it is set on its page. The zero value is the default.
type Options struct {
	Look Look

	Bank    BankOptions
	RawAxes bool       // filters as trained, not on principal axes
	Page    int        // which handful of held-out images to reconstruct, from 0
	Image   int        // which held-out image to show the hidden matrix of, from 0
	Ringed  bool       // mark that image in the projection
	Shares  bool       // confusion in percentages
	Pair    *ClassPair // show the images of this pair in place of the confusion matrix
	LogY    bool
	Axes    AxisOptions

	// These are for the curves of several runs. Against or Smooth draws one run's in that way too.
	Against  string  // one of [XAxes]; empty is the first
	Smooth   float64 // from 0, for none, to 1
	EachSeed bool    // a line for each run, even if they differ only in their seed or fold
	Train    bool    // add the error on training images

	OverTime bool // accuracy along the run, in place of the confusion matrix
	ForExcel bool // a CSV file begins with a byte-order mark; see [SaveTable]

	// others holds the options that have no field; see [Options.Text]. It is a URL query, since a map would not compare with ==.
	others string
}

// XAxes are what curves can be drawn against.
var XAxes = []string{"epoch", "step", "seconds"}

// AllKinds is the name that stands for a folder with every kind of figure.
const AllKinds = "all"

const mostCount = 1_000_000

var (
	withFilters = []string{"filters", "overview", AllKinds}
	withImages  = []string{"reconstructions", "overview", AllKinds}
	charts      = []string{
		"curves", "accuracy", "likelihood", "update-ratio", "capped", "loop-gain", "energy-gap", "error-gap", AllKinds,
	}
	overlaid = []string{"curves", "accuracy"}
)

// optionTable gives the flags of `kronoscope figure`, their checks, the export dialog's form and the command that it
// copies. A kind may bring rows that only it has; see [Kind.Options].
var optionTable = []Option{
	{
		Name: "width", Help: "the width in `INCHES` (default: 7)", Label: "Inches", Hint: always("7 wide"),
		Values: number(func(o *Options) *float64 { return &o.Look.Width }),
	}, {
		Name: "height", Help: "the height in `INCHES` (default: what suits the kind)", Label: "Inches",
		Values: number(func(o *Options) *float64 { return &o.Look.Height }),
	}, {
		Name: "font-size", Help: "the size of type in `POINTS` (default: 8 in print, otherwise up to 11)",
		Label: "Type, DPI", Hint: func(l Look) string { return fmt.Sprintf("%.3g pt", l.TextSize()) },
		Values: between(4, 72, func(o *Options) *float64 { return &o.Look.FontSize }),
	}, {
		Name: "dpi", Help: "draw `N` pixels to the inch (default: 300 for PNG, 130 for GIF)",
		Label: "Type, DPI", Hint: func(l Look) string { return fmt.Sprint(l.Page(Kind{}).DPI) },
		Values: number(func(o *Options) *float64 { return &o.Look.DPI }),
	}, {
		Name: "title", Help: "put `TEXT` above the figure", Label: "Title", Hint: titleHint,
		Values: text(func(o *Options) *string { return &o.Look.Title }),
	}, {
		Name: "style", Help: "the `STYLE`: screen (the default), or print for a journal", Label: "Style",
		Values: choice([]string{"screen", "print"}, []bool{false, true}, func(o *Options) *bool { return &o.Look.Print }),
	}, {
		Name: "serif", Help: "set the text in a font with serifs", Label: "Font", Hint: always("With serifs"),
		Values: toggle(func(o *Options) *bool { return &o.Look.Serif }),
	}, {
		Name: "caption", Help: "keep the caption in print", Label: "Caption", Hint: always("Keep it in print"),
		Values: toggle(func(o *Options) *bool { return &o.Look.Caption }),
	}, {
		Name: "palette", Help: "the `NAME` of the colours: diverging (the default), grey or viridis", Label: "Palette",
		Values: named(palettes, func(o *Options) *string { return &o.Look.Palette }),
	}, {
		Name: "dark", Help: "draw light on dark", Label: "Ground", Hint: always("Dark"),
		Values: toggle(func(o *Options) *bool { return &o.Look.Dark }),
	}, {
		Name: "transparent", Help: "leave the ground clear", Label: "Ground", Hint: always("Clear"),
		Values: toggle(func(o *Options) *bool { return &o.Look.Transparent }),
	}, {
		Name: "gap", Help: "leave `POINTS` between tiles; -1 for none (default: what suits the tile)",
		Label: "Gaps", Hint: always("points; -1 for none"),
		Values: number(func(o *Options) *float64 { return &o.Look.Gap }),
	}, {
		Name: "per-filter", Help: "give each filter its own scale, as --contrast each does",
		Values: toggle(func(o *Options) *bool { return &o.Look.PerFilter }),
	}, {
		Name: "raw", Help: "show filters as trained, not on principal axes",
		Kinds:  []string{"filters", "overview", "hidden", "weights", AllKinds},
		Values: toggle(func(o *Options) *bool { return &o.RawAxes }),
	}, {
		Name: "top", Help: "show the `N` strongest filters, or with --order use the most used", Kinds: withFilters,
		Values: count(mostCount, func(o *Options) *int { return &o.Bank.Top }),
	}, {
		Name: "units", Kinds: withFilters,
		Help: "show these `ROWS,COLUMNS` of filters, as in 1-6,1-6 or 2,3+5,1, or all " +
			"(default: all of up to 256, else the 64 strongest)",
		Values: parsed(Text, parseUnits, sprint, func(o *Options) *UnitList { return &o.Bank.Units }),
	}, {
		Name: "order", Help: "the `ORDER` of filters: grid (the default), strength, use or likeness", Kinds: withFilters,
		Values: choice(orders, []Order{InPlace, ByStrength, ByUse, ByLikeness}, func(o *Options) *Order { return &o.Bank.Order }),
	}, {
		Name: "columns", Help: "put `N` filters or samples in a row", Kinds: append([]string{"samples"}, withFilters...),
		Label: "Grid", Hint: always("columns"),
		Values: count(mostCount, func(o *Options) *int { return &o.Bank.Columns }),
	}, {
		Name: "rows", Help: "show no more than `N` rows of samples", Kinds: []string{"samples", AllKinds},
		Label: "Grid", Hint: always("rows"),
		Values: count(mostCount, nil),
	}, {
		Name: "contrast", Help: "the `SCALE` of filters: auto (the default), shared or each", Kinds: withFilters, Label: "Contrast",
		Values: choice([]string{"auto", "shared", "each"}, []Contrast{AutoContrast, SharedContrast, OwnContrast},
			func(o *Options) *Contrast { return &o.Bank.Contrast }),
	}, {
		Name: "term", Help: "the `TERM` of filters that have several: sum (the default), each, or its number", Kinds: withFilters,
		Values: parsed(Text, parseTerm, formatTerm, func(o *Options) *int { return &o.Bank.Term }),
	}, {
		Name: "images", Help: "reconstruct `N` test images (default: what suits the page)", Kinds: withImages, Label: "Images",
		Values: count(200, nil),
	}, {
		Name: "page", Help: "reconstruct the `N`th handful of test images", Kinds: withImages,
		Values: ordinal(func(o *Options) *int { return &o.Page }),
	}, {
		Name: "image", Help: "show the hidden matrix of test image `N`, or mark it in the projection",
		Kinds:  []string{"hidden", "projection", AllKinds},
		Values: ringedImage(),
	}, {
		Name: "log", Help: "put curves on a log scale", Kinds: []string{"curves", "accuracy", AllKinds},
		Values: toggle(func(o *Options) *bool { return &o.LogY }),
	}, {
		Name: "log-x", Help: "put epochs on a log scale", Kinds: charts, Label: "Epochs", Hint: always("On a log scale"),
		Values: toggle(func(o *Options) *bool { return &o.Axes.LogX }),
	}, {
		Name: "legend", Kinds: charts, Label: "Legend",
		Help: "the legend's `PLACE`: above (the default), top-right, top-left, bottom-right, bottom-left or none",
		Values: choice([]string{"above", "top-right", "top-left", "bottom-right", "bottom-left", "none"}, []picture.LegendPlace{
			picture.LegendAbove, picture.LegendTopRight, picture.LegendTopLeft, picture.LegendBottomRight, picture.LegendBottomLeft, picture.NoLegend,
		}, func(o *Options) *picture.LegendPlace { return &o.Axes.Legend }),
	}, {
		Name: "x-name", Help: "call the x axis `TEXT`", Kinds: charts, Label: "X axis", Hint: always("name"),
		Values: text(func(o *Options) *string { return &o.Axes.XName }),
	}, {
		Name: "x-range", Help: "show the x axis `FROM..TO`", Kinds: charts, Label: "X axis", Hint: always("0..10"),
		Values: bounds(func(o *Options) *picture.Bounds { return &o.Axes.XBounds }),
	}, {
		Name: "y-name", Help: "call the y axis `TEXT`", Kinds: charts, Label: "Y axis", Hint: always("name"),
		Values: text(func(o *Options) *string { return &o.Axes.YName }),
	}, {
		Name: "y-range", Help: "show the y axis `FROM..TO`", Kinds: charts, Label: "Y axis", Hint: always("0..0.5"),
		Values: bounds(func(o *Options) *picture.Bounds { return &o.Axes.YBounds }),
	}, {
		Name: "against", Help: "the `AXIS` of several runs' curves: epoch, step or seconds", Kinds: overlaid,
		Values: named(XAxes, func(o *Options) *string { return &o.Against }),
	}, {
		Name: "smooth", Help: "smooth those curves by an `AMOUNT` from 0 to 1", Kinds: overlaid,
		Values: between(0, 1, func(o *Options) *float64 { return &o.Smooth }),
	}, {
		Name: "each-seed", Help: "draw runs that differ only in their seed apart, and not as mean ± spread", Kinds: overlaid,
		Values: toggle(func(o *Options) *bool { return &o.EachSeed }),
	}, {
		Name: "train", Help: "add their error on training images", Kinds: overlaid,
		Values: toggle(func(o *Options) *bool { return &o.Train }),
	},
}

func always(hint string) func(Look) string { return func(Look) string { return hint } }

func titleHint(l Look) string {
	if l.Print {
		return "None"
	}
	return "The figure's own"
}

func parseUnits(text string) (UnitList, error) { return UnitList(text), UnitList(text).Check() }

func parseTerm(text string) (int, error) {
	switch strings.ToLower(text) {
	case "sum":
		return 0, nil
	case "each", "all":
		return EachTerm, nil
	}
	term, err := strconv.Atoi(text)
	if err != nil || term < 1 {
		return 0, errors.New("sum, each, or a number from 1")
	}
	return term, nil
}

func formatTerm(term int) string {
	if term == EachTerm {
		return "each"
	}
	return strconv.Itoa(term)
}

// ringedImage sets Image and Ringed together: naming an image, even the first, marks it.
func ringedImage() Values {
	return Values{
		Control: Number,
		get: func(o Options, _ string) string {
			if o.Image == 0 && !o.Ringed {
				return ""
			}
			return strconv.Itoa(o.Image + 1)
		},
		set: func(o *Options, name, text string) error {
			o.Ringed = text != ""
			return ordinal(func(o *Options) *int { return &o.Image }).set(o, name, text)
		},
	}
}

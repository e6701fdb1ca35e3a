package plot

import (
	"slices"
	"testing"

	"kronoscope/ui/internal/picture"
)

func TestAxisOptionsReachThePage(t *testing.T) {
	line := picture.Series{Name: "loss", X: []float64{0, 0.01, 1, 100}, Y: []float64{9, 5, 2, 1}}
	kind := Kind{Draw: func(Input, Options) picture.Titled {
		return picture.Titled{Picture: picture.Chart{Series: []picture.Series{line}, XLabel: "epoch"}}
	}}
	for _, c := range []struct{ name, value, shown, gone string }{
		{"x-name", "passes", "passes", "epoch"},
		{"y-name", "error", "error", ""},
		{"x-range", "0..0.5", "0.4", "100"},
		{"y-range", "20..30", "30", "8"},
		{"log-x", "true", "0.1", "0"},
		{"legend", "none", "epoch", "loss"},
		{"legend", "bottom-left", "loss", ""},
	} {
		f := Figure{Kind: kind}
		option, err := LookupOption(c.name)
		if err != nil || option.Set(&f.Options, c.value) != nil {
			t.Fatalf("--%s %s is refused", c.name, c.value)
		}
		var texts []string
		for _, text := range picture.Measure(f.Draw(), picture.Page{Width: 500, Height: 300}, picture.Style{Print: true}).Texts {
			texts = append(texts, text.Text)
		}
		if !slices.Contains(texts, c.shown) || slices.Contains(texts, c.gone) {
			t.Errorf("--%s %s gives %q", c.name, c.value, texts)
		}
	}
	for _, bad := range []string{"5", "2..1", "1..1", "0..NaN", "0..Inf", "a..b"} {
		if option, _ := LookupOption("y-range"); option.Set(new(Options), bad) == nil {
			t.Errorf("the range %s is taken", bad)
		}
	}
}

package picture

import (
	"fmt"
	"math"
)

// waves is n rows of cosines, coarse to fine.
func waves(n, length int) []float32 {
	rows := make([]float32, n*length)
	for i := range rows {
		rows[i] = float32(math.Cos(math.Pi * float64(i/length) * (float64(i%length) + 0.5) / float64(length)))
	}
	return rows
}

func sampleBank(n int) FilterBank {
	return FilterBank{K: n, L: n, I: 28, J: 28, U: waves(n, 28), V: waves(n, 28)}
}

func denseBank(n int) FilterBank {
	b := sampleBank(n)
	var w []float32
	for i := range n * n {
		w = append(w, b.Filter(i/n, i%n).Data...)
	}
	return FilterBank{K: n, L: n, I: 28, J: 28, W: w}
}

func sampleChart(points int) Chart {
	a, b := Series{Name: "train"}, Series{Name: "test", Colour: 1}
	for i := range points {
		x := 10 * float64(i) / float64(points)
		y := 0.17 + 0.7*math.Exp(-x)
		a.X, a.Y = append(a.X, x), append(a.Y, y+0.01*math.Sin(float64(i*i)))
		b.X, b.Y, b.Spread = append(b.X, x), append(b.Y, y+0.05), append(b.Spread, 0.02)
	}
	return Chart{
		Series: []Series{a, b}, XLabel: "epoch", YLabel: "‖X − X′‖ / ‖X‖",
		Limits: []Limit{{"limit", 0.158}},
		Marks:  []Mark{{"rate → 0.1", 3}, {"rate → 0.2", 3.1}, {"hidden → 20×20", 3.3}, {"momentum → 0.5", 9.8}},
	}
}

func sampleConfusion(n int) Confusion {
	m := Confusion{Counts: make([]int, n*n)}
	for i := range n {
		m.Classes = append(m.Classes, fmt.Sprint("Σ<é>&", i))
		m.Counts[i*n+i], m.Counts[i*n+(i*7+3)%n] = 950, 2*i
	}
	return m
}

func sampleGallery() Gallery {
	g := Gallery{Rows: []GalleryRow{{Label: "input"}, {Label: "difference", Signed: true}}, Least: 10}
	for i := range 25 {
		m := sampleBank(5).Filter(i/5, i%5)
		g.Columns = append(g.Columns, GalleryColumn{Images: []Matrix{m, m}, Caption: fmt.Sprint(i), Wrong: i == 3, Tip: []string{"tip"}})
	}
	return g
}

func samples() []Picture {
	log := sampleChart(100)
	log.LogY = true
	return []Picture{
		Titled{"Filter bank U⊗V", "A caption: U X Vᵀ ≈ Y", sampleBank(12)},
		sampleGallery(), sampleChart(2000), sampleConfusion(10), sampleConfusion(40), log, denseBank(6),
		HeatMap{Values: Matrix{15, 28, waves(15, 28)}, RowTitle: "k", ColTitle: "i"},
		Message("There are no labels, so there is nothing to confuse. 猫 🙂"),
	}
}

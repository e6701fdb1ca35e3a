package metric_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"kronoscope/model/metric"
	"kronoscope/model/runtest"
)

func TestTheProjectionAgreesWithAnSVDAndKeepsItsOrientation(t *testing.T) {
	d := runtest.Bars(t, true)
	m := runtest.Trained(t, d, "hidden=4x3").Model
	p, err := metric.Project(t.Context(), m, d.All, nil)
	if err != nil {
		t.Fatal(err)
	}
	features := mat.NewDense(d.All.Len(), 12, nil)
	for i, v := range m.Hidden(metric.Pixels(d.All)) {
		features.Set(i/12, i%12, float64(v))
	}
	var pc stat.PC
	var axes, scores mat.Dense
	pc.PrincipalComponents(features, nil)
	pc.VectorsTo(&axes)
	scores.Mul(features, &axes)
	variances := pc.VarsTo(nil)
	for k := range 2 {
		r, share := stat.Correlation(p.Components[k].Scores, mat.Col(nil, k, &scores), nil), variances[k]/floats.Sum(variances)
		if math.Abs(r) < 0.99 || math.Abs(p.Components[k].Share-share) > 1e-3 {
			t.Errorf("component %d correlates by %v, with a share of %v for %v", k, r, p.Components[k].Share, share)
		}
	}

	floats.Scale(-1, p.Components[1].Scores)
	next, _ := metric.Project(t.Context(), m, d.All, p)
	for k := range 2 {
		if r := stat.Correlation(next.Components[k].Scores, p.Components[k].Scores, nil); r < 0.99 {
			t.Errorf("component %d correlates with the last by %v", k, r)
		}
	}
}

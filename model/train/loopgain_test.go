package train

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"kronoscope/data"
	"kronoscope/model"
)

// Training crowds the singular values together at about 1, which random weights do not.
func TestATrainedModelHasOneLoopGain(t *testing.T) {
	d, err := data.Open(t.Context(), data.Source{Data: "fashion-sample"}, nil)
	must(t, err)
	s, err := Resolve(d, choices("preset=features epochs=30 noise=0.3")...)
	must(t, err)
	r := opened(t)(New(d, s, Options{NoCurve: true})).Train(t.Context(), nil)
	want := 1 / s.Noise
	for _, name := range []string{"U", "V"} {
		a, _ := r.Model.Array(name)
		factor := mat.NewDense(a.Shape[0], a.Shape[1], nil)
		for i, v := range a.Values {
			factor.RawMatrix().Data[i] = float64(v)
		}
		var svd mat.SVD
		svd.Factorize(factor, mat.SVDNone)
		want *= svd.Values(nil)[0]
	}
	if got := r.Model.LoopGain(); math.Abs(got-want) > 2e-5 || want < 1 {
		t.Errorf("the loop gain is %.6f, and by the singular values %.6f", got, want)
	}
	_, err = r.Sample(t.Context(), model.SampleOptions{Count: 1})
	if err == nil || !strings.Contains(err.Error(), fmt.Sprintf("loop gain is %.3f,", want)) {
		t.Errorf("with a loop gain of %.3f, sampling says %v", want, err)
	}
}

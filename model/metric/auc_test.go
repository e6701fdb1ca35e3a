package metric_test

import (
	"testing"

	"kronoscope/model/metric"
)

func TestAUCCountsPairsAndHalvesTies(t *testing.T) {
	if got := metric.AUC([]float64{3, 1, 2, 2}, []float64{2, 4}); got != (1+2*0.5+4)/8 {
		t.Errorf("the AUC is %v", got)
	}
}

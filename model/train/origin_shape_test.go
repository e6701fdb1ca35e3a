package train_test

import (
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

func TestTheQuickShapeIsThatOfTheRun(t *testing.T) {
	for _, d := range []*data.Dataset{runtest.Bars(t, true), runtest.ColourBars(t)} {
		for _, kind := range model.Kinds() {
			got, err := train.Origin{}.ResolveShape(d, train.Model.To(string(kind)))
			if want := runtest.Untrained(t, d, "model="+string(kind)).Shape(); err != nil || got != want {
				t.Errorf("%s: the shape is %+v, want %+v (error %v)", kind, got, want, err)
			}
		}
	}
}

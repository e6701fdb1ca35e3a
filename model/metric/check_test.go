package metric

import (
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
)

func errorOf[T any](_ T, err error) error { return err }

func TestMisuseIsAnError(t *testing.T) {
	ctx, set := t.Context(), images(t, 30, 7, even)
	m, classifier := untrained(t, model.MVGRBM, set), untrained(t, model.ClassMVRBM, set)
	labels := make([]int, 30)
	labels[0] = 1
	turned, _ := data.NewSet(data.Size{Rows: 6, Cols: 5}, all(set), labels, set.Classes) // as many pixels
	renamed, _ := data.NewSet(size, all(set), labels, []string{"x", "y"})
	empty := set.Subset(nil)
	for i, c := range []struct {
		err  error
		want string
	}{
		{errorOf(ReconstructionError(ctx, nil, set, 1)), "no model"},
		{errorOf(ReconstructionError(ctx, &model.Model{}, set, 1)), "no model"},
		{errorOf(ReconstructionError(ctx, m, nil, 1)), "no images"},
		{errorOf(ReconstructionError(ctx, m, empty, 1)), "no images"},
		{errorOf(ReconstructionError(ctx, m, turned, 1)), "are 6x5, and must be 5x6"},
		{errorOf(ReconstructionError(ctx, classifier, set, 1)), "reconstructs nothing"},
		{errorOf(FreeEnergy(ctx, nil, set, 1)), "no model"},
		{errorOf(FreeEnergy(ctx, m, empty, 1)), "no images"},
		{errorOf(FreeEnergy(ctx, m, turned, 1)), "6x5"},
		{errorOf(Classify(ctx, nil, set, set, 1)), "no model"},
		{errorOf(Classify(ctx, m, nil, set, 1)), "no training images"},
		{errorOf(Classify(ctx, m, set, nil, 1)), "no test images"},
		{errorOf(Classify(ctx, m, turned, set, 1)), "training images are 6x5"},
		{errorOf(Classify(ctx, m, set, renamed, 1)), "classes"},
		{errorOf(Classify(ctx, classifier, nil, turned, 1)), "test images are 6x5"},
		{errorOf(Classify(ctx, classifier, nil, renamed, 1)), "3 classes"},
		{errorOf(ClassifyPixels(ctx, nil, set, 1)), "no training images"},
		{errorOf(ClassifyPixels(ctx, set, empty, 1)), "no test images"},
		{errorOf(ClassifyPixels(ctx, set, turned, 1)), "6x5"},
		{errorOf(LinearLimit(ctx, m.Shape(), empty, set, 1)), "no training images"},
		{errorOf(LinearLimit(ctx, m.Shape(), set, turned, 1)), "6x5"},
		{errorOf(LinearLimit(ctx, model.Shape{}, set, set, 1)), "hidden layer"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("case %d: got %v, want an error with %q", i, c.err, c.want)
		}
	}
	if Sample(nil, 3) != nil || Sample(set, -1).Len() != 0 {
		t.Error("a sample of nothing has images")
	}
}

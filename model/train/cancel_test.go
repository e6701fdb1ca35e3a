package train

import (
	"context"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
)

// countdown is a context that ends once it has been consulted so many times.
type countdown struct {
	context.Context
	left atomic.Int64
}

func (c *countdown) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelledStepLeavesTheRunAsItWas(t *testing.T) {
	d := spots(t)
	for _, kind := range model.Kinds() {
		settings := "model=" + string(kind) + " hidden=3x3 epochs=1 batch=30 cd=3 persistent=true"
		broken, whole := begin(t, d, settings), begin(t, d, settings)
		want := whole.Train(t.Context(), nil)
		for more := true; more; {
			// Each step is cancelled at every point at which it can be, and then let through.
			for patience, before := int64(0), broken.Snapshot(); broken.run.Step == before.Step; patience++ {
				if now := broken.Snapshot(); !reflect.DeepEqual(now.Model.Arrays(), before.Model.Arrays()) || now.Seen != before.Seen ||
					now.Seconds != before.Seconds {
					t.Fatalf("%s: step %d left a trace", kind, before.Step)
				}
				ctx := &countdown{Context: t.Context()}
				ctx.left.Store(patience)
				more = broken.step(ctx)
				if patience == 0 && broken.run.Step != before.Step {
					t.Fatalf("%s: the step was not cancelled", kind)
				}
			}
		}
		if got := broken.Snapshot(); got.Step != want.Step || !reflect.DeepEqual(got.Model.Arrays(), want.Model.Arrays()) {
			t.Errorf("%s: the run differs from an unbroken one", kind)
		}
	}
}

func TestRaceInterruptAbandonsQueuedSteps(t *testing.T) {
	l, held := live(t, spots(t), "epochs=5"), make(chan struct{})
	l.send("", func() { <-held })
	l.Step()
	l.Interrupt()
	l.Step()
	close(held)
	if r := l.Close(); r.Step != 1 {
		t.Errorf("%d steps were taken", r.Step)
	}
}

func TestRaceAPanicLeavesTheLastFrame(t *testing.T) {
	l := live(t, spots(t), "epochs=5")
	l.Step()
	before := l.Sync()
	l.send("", func() { panic("broken") })
	if after := l.Sync(); after.Run != before.Run || after.Fault == nil || !strings.Contains(after.Fault.Error(), "cancel_test.go") ||
		l.Close() != before.Run {
		t.Errorf("the frame is %+v", after)
	}
}

func TestOneNearlyBlackImageDecidesNothing(t *testing.T) {
	const count, pixels = 40, 64
	images := make([]float32, (count+1)*pixels)
	for i := range count * pixels {
		images[i] = 0.2 + 0.6*float32((i/pixels+i%pixels/8)%3)/2
	}
	images[count*pixels] = 1.0 / 255
	set, err := data.NewSet(data.Size{Rows: 8, Cols: 8}, images, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	d, err := data.NewDataset("dark", set, set)
	if err != nil {
		t.Fatal(err)
	}
	for _, kind := range []string{"mvgrbm", "mvrbm", "rbm", "igbrbm"} {
		r := begin(t, d, "holdout=0 hidden=4x4 epochs=30 batch=10 model="+kind).Train(t.Context(), nil)
		if last := r.Curve[len(r.Curve)-1]; r.Status != Finished || last.Test > 0.6 {
			t.Errorf("%s is %s with an error of %v", kind, r.Status, last.Test)
		}
	}
}

//go:build e2e && linux

package ui

import (
	"image"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/ui/internal/control"
)

// measurePlane times a round of learning on the plane, with the settings that it opens with, for two shapes and a drawing.
func measurePlane(b *testing.B) {
	d := newXServer(b)
	pid := d.launch().Process.Pid
	d.xdotool("key ctrl+2 sleep 1")
	d.plan.tabs.show("understand-plane")
	d.plan.tick(d.plan.kit.Now)
	d.click("Plane")
	d.xdotool("sleep 1")

	// The main button says "Pause" for as long as a round lasts.
	button, view := d.place(d.plan.ownRun.transport.place), d.place(d.plan.tabs.current.Panels.All()[0].View)
	learning, middle := d.look(button), view.Min.Add(view.Max).Div(2)
	patch := image.Rect(-200, -200, 200, -120).Add(middle) // every shape has chains here
	isLearning := func() bool { return d.look(button) == learning }
	d.await("the first round", func() bool { return !isLearning() })

	for _, points := range []string{"moons", "ring", "drawn"} {
		if points != "drawn" {
			d.click(points)
		} else {
			d.click("clear")
			d.xdotool("mousemove %d %d sleep 0.2 mousedown 1", middle.X-200, middle.Y-200)
			for _, to := range []image.Point{{-190, -200}, {150, -200}, {-200, 180}, {200, 180}} {
				d.xdotool("sleep 0.2 mousemove %d %d", middle.X+to.X, middle.Y+to.Y)
			}
			d.xdotool("mouseup 1")
		}
		began, spent := time.Now(), cpuTime(d, pid)
		d.await("learning", isLearning)
		frames, stall := d.countFramesWhile(patch, isLearning)
		took := time.Since(began)
		b.ReportMetric(took.Seconds(), points+"-s")
		b.ReportMetric(float64(frames)/took.Seconds(), points+"-frames/s")
		b.ReportMetric(milliseconds(stall), points+"-longest-stall-ms")
		b.ReportMetric(milliseconds(cpuTime(d, pid)-spent)/float64(frames), points+"-cpu-ms/frame")
	}
	// Now only the chains move, so this is the cost of drawing alone.
	spent := cpuTime(d, pid)
	frames, _ := d.countFrames(patch, 4*time.Second)
	b.ReportMetric(milliseconds(cpuTime(d, pid)-spent)/float64(frames), "resting-cpu-ms/frame")
	b.ReportMetric(0, "ns/op")
}

// click presses the control of the plan that has these words on it.
func (d *xServer) click(words string) {
	var found fyne.CanvasObject
	for _, o := range test.LaidOutObjects(d.plan.Content()) {
		if text, ok := o.(*control.Text); ok && text.String() == words {
			found = text
		}
	}
	if found == nil {
		d.Fatalf("nothing says %q", words)
	}
	d.point(found, 0.5)
	d.xdotool("click 1")
}

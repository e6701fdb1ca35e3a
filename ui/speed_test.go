//go:build e2e && linux

package ui

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/test"

	"kronoscope/ui/internal/control"
)

// BenchmarkWindow watches the real window from outside, through the X server's
// pixels, while it trains on MNIST at full pace. Run it on a quiet machine:
//
//	go test -tags e2e -run '^$' -bench Window -benchtime 1x ./ui
//
// KRONOSCOPE_TEST_WATCH sets how long each case is watched, such as 10m.
func BenchmarkWindow(b *testing.B) {
	b.Run("default", func(b *testing.B) { measureWindow(b, newXServer(b)) })
	b.Run("hidden64x64", func(b *testing.B) { measureWindow(b, newXServer(b), "--hidden", "64x64") })
	b.Run("classmvrbm", func(b *testing.B) { measureWindow(b, newXServer(b), "--model", "classmvrbm", "--schedule", "constant") })
	b.Run("millionSteps", func(b *testing.B) {
		d := newXServer(b)
		d.must(d.command(d.program, "train", "--batch", "1", "--lr", "0.001", "--epochs", "17", "--out", "long.npz").Run())
		measureWindow(b, d, "long.npz", "--batch", "100", "--lr", "0.05")
	})
	b.Run("generate", func(b *testing.B) {
		d := newXServer(b)
		measureTab(b, d, 2, "--model", "mvrbm", "--preset", "generative")
	})
	b.Run("sweep", measureSweep)
	b.Run("plane", measurePlane)
}

// measureSweep turns a knob throughout a search of 30 trials, which takes every core.
func measureSweep(b *testing.B) {
	d := newXServer(b)
	d.launch()
	d.xdotool("key ctrl+5")
	d.plan.tabs.show("Explore")
	for _, o := range test.LaidOutObjects(d.plan.tabs.current.Content) {
		if button, ok := o.(*control.Button); ok && button.Text == "New search…" {
			d.point(button, 0.5)
		}
	}
	d.xdotool("click 1 sleep 1 key Return")

	cells := func() int {
		files, err := filepath.Glob(filepath.Join(d.folder, "kronoscope", "sweeps", "*", "*.npz"))
		d.must(err)
		return len(files)
	}
	began := time.Now()
	var delays []time.Duration
	for cells() < 30 {
		delays = append(delays, d.knobDelays(2)...)
		if time.Since(began) > 10*time.Minute {
			b.Fatalf("only %d cells were trained", cells())
		}
		time.Sleep(2 * time.Second)
	}
	slices.Sort(delays)
	b.ReportMetric(time.Since(began).Seconds(), "sweep-s")
	reportKnob(b, delays)
	b.ReportMetric(0, "ns/op")
}

func reportKnob(b *testing.B, sorted []time.Duration) {
	b.ReportMetric(milliseconds(sorted[len(sorted)/2]), "knob-median-ms")
	b.ReportMetric(milliseconds(sorted[len(sorted)-1]), "knob-worst-ms")
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func measureWindow(b *testing.B, d *xServer, args ...string) { measureTab(b, d, 0, args...) }

// measureTab watches the filter bank in the first tab, or else the middle of the tab's first panel.
func measureTab(b *testing.B, d *xServer, index int, args ...string) {
	began := time.Now()
	pid := d.launch(append(args, "--epochs", "100000")...).Process.Pid
	b.ReportMetric(milliseconds(time.Since(began)), "first-picture-ms")

	d.point(d.plan.status.pace.slider, 0.92)
	d.xdotool("click 1")
	if slices.Contains(args, "long.npz") { // a saved run opens paused
		d.xdotool("key ctrl+p")
	}
	patch := d.filters()
	if index > 0 {
		d.xdotool("key ctrl+%d sleep 2", index+1)
		d.plan.tabs.choose(index)
		panel := d.place(d.plan.tabs.current.Panels.All()[0].View)
		patch = image.Rect(-60, -40, 60, 40).Add(panel.Min.Add(panel.Max).Div(2))
	}
	d.point(d.plan.status.sentence, 0.9)
	time.Sleep(time.Second)

	watch, err := time.ParseDuration(os.Getenv("KRONOSCOPE_TEST_WATCH"))
	if err != nil {
		watch = 8 * time.Second
	}
	frames, stall := d.countFrames(patch, watch/2)
	b.ReportMetric(procStatus(d, pid, "VmRSS"), "halfway-MB")
	more, laterStall := d.countFrames(patch, watch/2)
	b.ReportMetric(procStatus(d, pid, "VmRSS"), "end-MB")
	b.ReportMetric(float64(frames+more)/watch.Seconds(), "frames/s")
	b.ReportMetric(milliseconds(max(stall, laterStall)), "longest-stall-ms")

	reportKnob(b, d.knobDelays(9))

	d.xdotool("key ctrl+p")
	d.point(d.plan.status.sentence, 0.9)
	time.Sleep(3 * time.Second) // for the last measurements
	const idle = 4 * time.Second
	before := cpuTime(d, pid)
	time.Sleep(idle)
	b.ReportMetric(100*float64(cpuTime(d, pid)-before)/float64(idle), "paused-%core")
	b.ReportMetric(procStatus(d, pid, "VmHWM"), "peak-MB")
	b.ReportMetric(0, "ns/op")
}

// countFrames counts the different pictures that reach a patch of the screen.
func (d *xServer) countFrames(patch image.Rectangle, watch time.Duration) (frames int, longest time.Duration) {
	began := time.Now()
	return d.countFramesWhile(patch, func() bool { return time.Since(began) < watch })
}

func (d *xServer) countFramesWhile(patch image.Rectangle, goOn func() bool) (frames int, longest time.Duration) {
	const tearing = 8 * time.Millisecond // changes this close are one frame, seen half drawn
	last, seen := time.Now(), d.look(patch)
	for ; goOn(); time.Sleep(3 * time.Millisecond) {
		longest = max(longest, time.Since(last))
		if now := d.look(patch); now != seen {
			if time.Since(last) > tearing {
				frames++
			}
			last, seen = time.Now(), now
		}
	}
	return frames, longest
}

// knobDelays times clicks on the rate's slider, shortest first. Each lasts from
// the click until the field beside it, which shows the trainer's own rate, has changed.
func (d *xServer) knobDelays(n int) []time.Duration {
	k := d.plan.sidebar.knobs["lr"]
	var delays []time.Duration
	for i := range n {
		d.point(k.Sliders[0], 0.4+0.1*float64(i%2))
		var clicked time.Time
		d.awaitChange("the rate", d.place(k.Field), func() {
			d.xdotool("mousedown 1 mouseup 1")
			clicked = time.Now()
		})
		delays = append(delays, time.Since(clicked))
	}
	slices.Sort(delays)
	return delays
}

func procFields(d *xServer, pid int, file string) []string {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, file))
	d.must(err)
	return strings.Fields(string(text))
}

// procStatus gives one of a process's memory figures, in megabytes.
func procStatus(d *xServer, pid int, name string) float64 {
	fields := procFields(d, pid, "status")
	kibibytes, err := strconv.ParseFloat(fields[slices.Index(fields, name+":")+1], 64)
	d.must(err)
	return kibibytes * 1024 / 1e6
}

func cpuTime(d *xServer, pid int) (total time.Duration) {
	for _, field := range procFields(d, pid, "stat")[13:15] { // user and system time, in hundredths of a second
		ticks, err := strconv.Atoi(field)
		d.must(err)
		total += time.Duration(ticks) * 10 * time.Millisecond
	}
	return total
}

//go:build linux

package app

import (
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
)

// A timedFeature is one thing that people wait for, by each way to it. The window is drawn with no display;
// BenchmarkWindow in package ui times the real one.
type timedFeature struct {
	name, command, window string
	inGo                  func(b *testing.B, on *benchInput) error
}

var timedFeatures = []timedFeature{
	{name: "start", command: "--version", window: "--data set.npz --epochs 0"},
	{name: "open", command: "inspect pictures", inGo: func(b *testing.B, on *benchInput) error {
		_, err := data.Open(b.Context(), data.Source{Data: filepath.Join(on.dir, "pictures")}, nil)
		return err
	}},
	{name: "default", command: "train --data set.npz", window: "--data set.npz", inGo: fitting(train.Settings{})},
	{name: "mvrbm", command: "train --data set.npz --model mvrbm", inGo: fitting(train.Settings{Model: model.MVRBM})},
	{name: "rbm", command: "train --data set.npz --model rbm", inGo: fitting(train.Settings{Model: model.RBM})},
	{name: "classmvrbm", command: "train --data set.npz --model classmvrbm", inGo: fitting(train.Settings{Model: model.ClassMVRBM})},
	{name: "colour", command: "train --data pictures --colour --model mvrbm"},
	{name: "features", command: "train --data set.npz --model rbm --preset features"},
	{name: "paper", command: "train --data set.npz --model mvrbm --preset paper --epochs 20"},
	{name: "generative", command: "train --data set.npz --model mvrbm --preset generative"},
	{name: "accurate", command: "train --data set.npz --model classmvrbm --preset accurate --epochs 10"},
	{name: "stack", command: "train --on run.npz --model mvrbm --epochs 5", window: "--on run.npz --model mvrbm --epochs 5"},
	{name: "likelihood", command: "eval run.npz --likelihood", window: "run.npz --tab generate", inGo: func(b *testing.B, on *benchInput) error {
		_, err := on.run.Likelihood(b.Context(), on.images)
		return err
	}},
	{name: "sample", command: "sample run.npz --count {tenth} --out samples.npz", inGo: func(b *testing.B, on *benchInput) error {
		_, err := on.run.Sample(b.Context(), on.images.Len()/10, 1)
		return err
	}},
	{name: "apply", command: "apply run.npz set.npz --out applied.csv", inGo: func(b *testing.B, on *benchInput) error {
		_, err := on.run.Features(b.Context(), on.images)
		return err
	}},
	{name: "search", command: "sweep --data set.npz --model mvrbm --epochs 2 --vary lr=0.003..0.1 --trials 12 --out {new}"},
	{name: "figures", command: "figure run.npz --kind all --out {new}", window: "run.npz --tab inspect"},
	{name: "table", command: "table run.npz"},
}

func fitting(s train.Settings) func(*testing.B, *benchInput) error {
	return func(b *testing.B, on *benchInput) error {
		_, err := train.Fit(b.Context(), on.images, s)
		return err
	}
}

// BenchmarkFeatures times each feature on 2,000 made-up images and on ten times as many. It takes some minutes:
//
//	go test -run '^$' -bench Features -benchtime 1x -timeout 1h ./app
func BenchmarkFeatures(b *testing.B) {
	inputs := []*benchInput{{dir: b.TempDir(), count: 2000}, {dir: b.TempDir(), count: 20_000}}
	each := func(way string, has func(timedFeature) bool, do func(*testing.B, timedFeature, *benchInput)) {
		for _, f := range timedFeatures {
			for _, on := range inputs {
				if has(f) {
					b.Run(fmt.Sprintf("%s/%s/%d", way, f.name, on.count), func(b *testing.B) { do(b, f, on.made(b)) })
				}
			}
		}
	}
	each("command", func(timedFeature) bool { return true }, func(b *testing.B, f timedFeature, on *benchInput) { on.time(b, f.command) })
	each("window", func(f timedFeature) bool { return f.window != "" }, func(b *testing.B, f timedFeature, on *benchInput) {
		on.time(b, "screenshot --out window.png "+f.window)
	})
	// These come last, since a child's peak of memory is never below its parent's.
	each("go", func(f timedFeature) bool { return f.inGo != nil }, func(b *testing.B, f timedFeature, on *benchInput) {
		on.load(b)
		b.ReportAllocs()
		for b.Loop() {
			orFail(b, f.inGo(b, on))
		}
	})
}

// benchInput is a folder with coloured pictures of 37 kinds of scribble, the same as one grey array, and a run.
type benchInput struct {
	dir    string
	count  int
	exists bool
	images *data.Set
	run    *train.Fitted
}

func orFail(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

func (in *benchInput) made(b *testing.B) *benchInput {
	const classes = 37
	if in.exists {
		return in
	}
	for i := range in.count {
		dir := filepath.Join(in.dir, "pictures", fmt.Sprint("kind", i%classes))
		orFail(b, os.MkdirAll(dir, 0o755))
		file, err := os.Create(filepath.Join(dir, fmt.Sprint(i, ".png")))
		orFail(b, err)
		orFail(b, png.Encode(file, scribble(uint64(i%classes), uint64(i))))
		orFail(b, file.Close())
	}
	in.exec(b, "inspect pictures --export set.npz")
	in.exec(b, "train --data set.npz --model mvrbm --epochs 10 --out run.npz")
	in.exists = true
	return in
}

// scribble draws a curve whose course is that of its class, with a wobble of its own.
func scribble(class, seed uint64) image.Image {
	const rows, cols, points = 23, 19, 120
	course, wobble := rand.New(rand.NewPCG(class, 0)), rand.New(rand.NewPCG(seed, 1))
	var turn [4]float64
	for i := range turn {
		turn[i] = 9*course.Float64() + 0.3*wobble.NormFloat64()
	}
	picture := image.NewRGBA(image.Rect(0, 0, cols, rows))
	for i := 3; i < len(picture.Pix); i += 4 {
		picture.Pix[i] = 255
	}
	ink := color.RGBA{255, uint8(255 - 20*course.IntN(2)), uint8(255 * course.IntN(2)), 255}
	for k := range points {
		along := float64(k) / points
		x, y := int(cols*(0.47+0.35*math.Sin(turn[0]+turn[1]*along))), int(rows*(0.47+0.35*math.Sin(turn[2]+turn[3]*along)))
		for corner := range 4 {
			picture.SetRGBA(x+corner%2, y+corner/2, ink)
		}
	}
	return picture
}

func (in *benchInput) load(b *testing.B) {
	if in.run != nil {
		return
	}
	d, err := data.Open(b.Context(), data.Source{Data: filepath.Join(in.dir, "set.npz")}, nil)
	orFail(b, err)
	in.images = d.All
	in.run, err = train.Load(filepath.Join(in.dir, "run.npz"))
	orFail(b, err)
}

func (in *benchInput) exec(b *testing.B, line string) *os.ProcessState {
	fill := strings.NewReplacer("{new}", filepath.Join(b.TempDir(), "out"), "{tenth}", fmt.Sprint(in.count/10))
	command := exec.CommandContext(b.Context(), "kronoscope", strings.Fields(fill.Replace(line))...)
	command.Dir, command.Env = in.dir, append(os.Environ(), "HOME="+in.dir)
	if out, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", line, err, out)
	}
	return command.ProcessState
}

func (in *benchInput) time(b *testing.B, line string) {
	for b.Loop() {
		ended := in.exec(b, line)
		b.ReportMetric((ended.UserTime() + ended.SystemTime()).Seconds(), "processor-s")
		b.ReportMetric(float64(ended.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "peak-MB")
	}
}

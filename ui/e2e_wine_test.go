//go:build e2e && linux

package ui

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"kronoscope/model/train"
)

var windowsProgram = flag.String("windows-program", "", "the `PATH` of kronoscope.exe, to run under Wine")

func TestWineWindowTrainsSavesAndCloses(t *testing.T) {
	if *windowsProgram == "" {
		t.Skip("make test-windows runs this")
	}
	d := &xServer{TB: t, folder: t.TempDir()}
	d.startServer()
	program, log := d.command("wine", *windowsProgram, "fashion-sample", "--epochs", "1000", "--threads", "1"), new(bytes.Buffer)
	program.Env = append(program.Env, "XDG_DATA_HOME=Z:"+d.folder)
	program.Stderr, program.WaitDelay = log, time.Second // Wine's server outlives it
	d.must(program.Start())
	t.Cleanup(func() {
		_ = stop(program)
		if t.Failed() {
			t.Logf("the program said:\n%s", log)
		}
	})

	middle := image.Rect(400, 150, 1100, 600)
	d.await("the first picture", func() bool { return d.shades(middle) > 100 })
	d.awaitChange("training", middle, func() {})
	d.xdotool("mousemove 1000 40 click 1 sleep 0.5 key space") // with no window manager, a click gives the focus
	d.xdotool("key ctrl+s sleep 1 type watched")
	d.xdotool("key Return")
	var saved *train.Run
	d.await("the run file", func() bool {
		saved, _ = train.Open(filepath.Join(d.folder, "watched.npz"))
		return saved != nil
	})
	d.xdotool("key period sleep 0.5 key ctrl+q")
	if err := program.Wait(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		t.Errorf("on closing: %v", err)
	}
	kept, _ := filepath.Glob(filepath.Join(d.folder, "kronoscope", "runs", "*.npz"))
	if saved.Step == 0 || len(kept) != 1 {
		t.Errorf("it saved step %d, and kept %q", saved.Step, kept)
	}
}

//go:build e2e && linux

package ui

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"kronoscope/data"
	"kronoscope/model/runtest"
)

// No load makes the window as slow as this.
const hang = 3 * time.Minute

// onMain takes work to the main goroutine, where a real window must run.
var onMain = make(chan func())

func TestMain(m *testing.M) {
	go func() { os.Exit(m.Run()) }()
	for do := range onMain {
		do()
	}
}

// A realWindow runs in the test's own process, on an X server and in a home of its own.
// Fyne opens one in a process only once, so no two tests that need it may run together.
type realWindow struct {
	*xServer
	w     *window
	work  string        // the working folder
	data  *data.Dataset // of the first run
	quit  context.CancelFunc
	ended chan error
}

func openRealWindow(t *testing.T) *realWindow {
	// Not t.TempDir: Fyne stores its own preferences there after the window has closed,
	// and would fail the test by racing with the folder's removal.
	folder, err := os.MkdirTemp("", "window")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	r := &realWindow{xServer: &xServer{TB: t, folder: folder}, ended: make(chan error, 1)}
	r.startServer()
	r.makeHome(t)
	o := Options{Run: runtest.Untrained(t, r.data), Data: r.data, Threads: 1, Width: screenWidth, Height: screenHeight}

	ctx, quit := context.WithCancel(context.Background())
	r.quit = quit
	opened := make(chan error)
	onMain <- func() {
		fyneapp.SetMetadata(fyne.AppMetadata{ID: "org.kronoscope.test", Migrations: map[string]bool{"fyneDo": true}})
		app := fyneapp.NewWithID("org.kronoscope.test")
		var err error
		r.w, err = openFirst(app, o)
		if err != nil {
			opened <- err
			return
		}
		r.w.files.fetch = func(context.Context, string, data.Progress) error { return errors.New("a test downloads nothing") }
		app.Lifecycle().SetOnStarted(func() { close(opened) })
		r.ended <- r.w.run(ctx, o.Screen)
	}
	r.must(<-opened)
	t.Cleanup(func() { _ = r.close() })
	return r
}

func (r *realWindow) makeHome(t *testing.T) {
	r.work = filepath.Join(r.folder, "home", "deep", "work")
	frames := filepath.Join(r.work, "frames")
	runtest.Frames(t, frames, 3, 10, 1)
	var err error
	r.data, err = data.Open(t.Context(), data.Source{Data: frames}, nil)
	r.must(err)

	// With nothing else on the path, a button that opens a file starts no other program.
	xdotool, err := exec.LookPath("xdotool")
	r.must(errors.Join(err, os.Symlink(xdotool, filepath.Join(r.folder, "xdotool"))))
	t.Setenv("PATH", r.folder)
	t.Chdir(r.work)
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, filepath.Join(r.folder, "home"))
	}
	screen := map[string]string{"DISPLAY": r.display, "WAYLAND_DISPLAY": "", "FYNE_SCALE": "1", "FYNE_DISABLE_DPI_DETECTION": "1"}
	for name, value := range screen {
		t.Setenv(name, value)
	}
}

// close returns the error that the program would end with.
func (r *realWindow) close() error {
	r.quit()
	select {
	case err := <-r.ended:
		r.ended <- err
		return err
	case <-time.After(hang):
		r.Errorf("HANG: the window does not close:\n%s", mainStack())
		return nil
	}
}

// reports gives the text of each report of a fault.
func (r *realWindow) reports() (texts []string) {
	paths, _ := filepath.Glob(filepath.Join(r.w.folder, "reports", "*"))
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		texts = append(texts, string(text))
	}
	return texts
}

// inWindow calls do on the window's goroutine, once that has taken in the events sent so far.
func (r *realWindow) inWindow(do func()) {
	done := make(chan struct{})
	// Fyne ticks animations straight after it has handled events.
	var turn *fyne.Animation
	ticks := 0
	turn = fyne.NewAnimation(time.Hour, func(float32) {
		ticks++
		if ticks == 1 {
			turn.Stop()
			fyne.Do(func() {
				do()
				close(done)
			})
		}
	})
	fyne.Do(turn.Start)

	select {
	case <-done:
	case <-time.After(hang):
		r.Fatalf("HANG: the window stands at:\n%s", mainStack())
	case err := <-r.ended:
		r.ended <- err
		r.Fatalf("the window has closed, with: %v", err)
	}
}

func mainStack() []byte {
	all := make([]byte, 1<<20)
	for stack := range bytes.SplitSeq(all[:runtime.Stack(all, true)], []byte("\n\n")) {
		if bytes.HasPrefix(stack, []byte("goroutine 1 ")) {
			return stack
		}
	}
	return nil
}

//go:build e2e && linux

package ui

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"kronoscope/data"
	"kronoscope/ui/internal/runtest"
)

var (
	monkeyFor  = flag.Duration("monkey", 0, "play for this `TIME`, and fail on any freeze over a second")
	monkeySeed = flag.Uint64("monkey-seed", 1, "the `SEED` of the monkey's choices")
)

const (
	shortPlay = 40 * time.Second // on a loaded machine, the monkey just gets less done
	hang      = 3 * time.Minute  // no load makes the window as slow as this
)

// onMain takes work to the main goroutine, where a real window must run.
var onMain = make(chan func())

func TestMain(m *testing.M) {
	go func() { os.Exit(m.Run()) }()
	for do := range onMain {
		do()
	}
}

// TestMonkey clicks, drags and types at random in the real window. Fyne opens one in a
// process only once, so run this test by itself.
func TestMonkey(t *testing.T) {
	// Not t.TempDir: Fyne stores its own preferences there after the window has closed,
	// and would fail the test by racing with the folder's removal.
	folder, err := os.MkdirTemp("", "monkey")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	server := &xServer{TB: t, folder: folder}
	server.startServer()
	m := &monkey{xServer: server, rng: rand.New(rand.NewPCG(*monkeySeed, 0)), visited: map[string]int{}}
	o := m.furnish(t)

	ctx, quit := context.WithCancel(t.Context())
	opened, ended := make(chan error), make(chan error, 1)
	onMain <- func() {
		fyneapp.SetMetadata(fyne.AppMetadata{ID: "org.kronoscope.test", Migrations: map[string]bool{"fyneDo": true}})
		app := fyneapp.NewWithID("org.kronoscope.test")
		var err error
		m.w, err = openFirst(app, o)
		if err != nil {
			opened <- err
			return
		}
		m.w.files.fetch = func(context.Context, string, data.Progress) error { return errors.New("a test downloads nothing") }
		app.Lifecycle().SetOnStarted(func() { close(opened) })
		ended <- m.w.run(ctx, o.Screen)
	}
	server.must(<-opened)
	m.ended = ended
	t.Cleanup(func() {
		quit()
		select {
		case err := <-ended:
			if err != nil {
				t.Errorf("the window ended with: %v", err)
			}
		case <-time.After(hang):
			t.Errorf("the window does not close:\n%s", mainStack())
		}
		m.conclude()
	})

	defer m.watchForFreezes()()
	for began := time.Now(); time.Since(began) < cmp.Or(*monkeyFor, shortPlay); {
		m.move()
	}
}

// furnish gives the monkey a home of its own with things to open, and returns its first run.
func (m *monkey) furnish(t *testing.T) Options {
	work := filepath.Join(m.folder, "home", "deep", "work")
	frames := filepath.Join(work, "frames")
	m.must(os.MkdirAll(frames, 0o755))
	runtest.Frames(t, frames, 3, 10, 1)
	d, err := data.Open(t.Context(), data.Source{Data: frames}, nil)
	m.must(err)
	run, junk := filepath.Join(work, "run.npz"), filepath.Join(work, "junk.npz")
	m.must(errors.Join(runtest.Trained(t, d, "model=classmvrbm").Save(run), os.WriteFile(junk, []byte("junk"), 0o644)))
	m.droppable = []string{frames, run, junk, runtest.Sweep(t, d, "lr=0.01,0.1")}

	// With nothing else on the path, a button that opens a file starts no other program.
	xdotool, err := exec.LookPath("xdotool")
	m.must(errors.Join(err, os.Symlink(xdotool, filepath.Join(m.folder, "xdotool"))))
	t.Setenv("PATH", m.folder)
	t.Chdir(work)
	for _, name := range []string{"HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, filepath.Join(m.folder, "home"))
	}
	for name, value := range map[string]string{"DISPLAY": m.display, "WAYLAND_DISPLAY": "", "FYNE_SCALE": "1", "FYNE_DISABLE_DPI_DETECTION": "1"} {
		t.Setenv(name, value)
	}
	return Options{Run: runtest.Untrained(t, d), Data: d, Threads: 1, Width: screenWidth, Height: screenHeight}
}

// inWindow calls do on the window's goroutine, once that has taken in the events sent so far.
func (m *monkey) inWindow(do func()) {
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
		m.Fatalf("the window hangs at:\n%s", mainStack())
	case err := <-m.ended:
		m.ended <- err
		m.Fatal("the window has closed")
	}
}

// watchForFreezes times every gap between two occasions on which the window takes in events, until
// stop is called. The wait of inWindow would not do: it spans several frames, and each takes events.
func (m *monkey) watchForFreezes() (stop func()) {
	turns, stopped := make(chan time.Time, 1000), make(chan struct{})
	pulse := fyne.NewAnimation(24*time.Hour, func(float32) {
		select {
		case turns <- time.Now():
		default:
		}
	})
	fyne.Do(pulse.Start)
	var watching sync.WaitGroup
	watching.Go(func() {
		for last, frozenAt := time.Now(), []byte(nil); ; {
			select {
			case <-stopped:
				return
			case <-time.After(time.Second):
				frozenAt = mainStack()
			case now := <-turns:
				gap := now.Sub(last)
				if gap > time.Second && *monkeyFor > 0 {
					m.Errorf("the window froze for %v, at:\n%s", gap, frozenAt)
				}
				m.longest, last, frozenAt = max(m.longest, gap), now, nil
			}
		}
	})
	return func() {
		close(stopped)
		watching.Wait()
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

// conclude fails the test for any panic that the window survived, and says where the monkey went.
func (m *monkey) conclude() {
	reports, _ := filepath.Glob(filepath.Join(m.w.folder, "reports", "*"))
	for _, path := range reports {
		text, _ := os.ReadFile(path)
		m.Errorf("%s", text)
	}
	for _, name := range Tabs() {
		if m.visited[name] == 0 && *monkeyFor > 0 {
			m.Errorf("the monkey never saw the tab %s", name)
		}
	}
	if m.Failed() {
		m.Logf("its last moves: %q", m.moves[max(len(m.moves)-20, 0):])
	}
	m.Logf("seed %d: %d moves, the longest gap %v, in %v", *monkeySeed, len(m.moves), m.longest, m.visited)
}

//go:build e2e && linux

package ui

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

const (
	screenWidth, screenHeight = 1400, 900
	menuHeight                = 25
)

// An xServer is an X server of the test's own, with the real program to run on it.
type xServer struct {
	testing.TB
	folder, program, display string
	pixels                   []byte  // the screen, 4 bytes a pixel, as the server draws it
	plan                     *window // laid out as the real one, to find the controls by
}

func newXServer(t testing.TB) *xServer {
	d := &xServer{TB: t, folder: t.TempDir()}
	d.program = filepath.Join(d.folder, "program")
	if out, err := exec.Command("go", "build", "-ldflags=-w", "-o", d.program, "kronoscope").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	d.startServer()
	bars := runtest.Bars(t, true)
	d.plan = openWith(t, Options{Run: runtest.Untrained(t, bars), Data: bars, Width: screenWidth, Height: screenHeight - menuHeight}, "")
	return d
}

func (d *xServer) startServer() {
	// The server takes the display in KRONOSCOPE_TEST_DISPLAY, or else a free one.
	server := exec.Command("Xvfb", append(strings.Fields(os.Getenv("KRONOSCOPE_TEST_DISPLAY")), "-displayfd", "1", "-noreset",
		"-nolisten", "tcp",
		"-fbdir", d.folder, "-screen", "0", fmt.Sprintf("%dx%dx24", screenWidth, screenHeight))...)
	out, err := server.StdoutPipe()
	d.must(err)
	d.must(server.Start())
	d.Cleanup(func() { _ = stop(server) })
	number, err := bufio.NewReader(out).ReadString('\n')
	d.must(err)
	d.display = ":" + strings.TrimSpace(number)

	file, err := os.Open(filepath.Join(d.folder, "Xvfb_screen0"))
	d.must(err)
	defer file.Close()
	info, err := file.Stat()
	d.must(err)
	dump, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	d.must(err)
	d.Cleanup(func() { _ = syscall.Munmap(dump) })
	// An XWD file is a header, 12 bytes for each colour of the map, and the pixels.
	d.pixels = dump[binary.BigEndian.Uint32(dump)+12*binary.BigEndian.Uint32(dump[76:]):]
}

func stop(cmd *exec.Cmd) error {
	_ = cmd.Process.Signal(syscall.SIGTERM) // it may have ended already
	return cmd.Wait()
}

func (d *xServer) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *xServer) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = d.folder
	cmd.Env = append(os.Environ(), "DISPLAY="+d.display, "WAYLAND_DISPLAY=", "LANG=en_GB.UTF-8", "FYNE_SCALE=1",
		"FYNE_DISABLE_DPI_DETECTION=1",
		"XDG_DATA_HOME="+d.folder, "XDG_CONFIG_HOME="+d.folder)
	return cmd
}

// launch starts the program as if for the first time, and waits for its first picture.
func (d *xServer) launch(args ...string) *exec.Cmd {
	d.must(preferences{
		Format: preferencesFormat, Theme: themeLight, Width: screenWidth,
		Height: screenHeight,
	}.save(filepath.Join(d.folder, "kronoscope")))
	cmd, log := d.command(d.program, args...), new(bytes.Buffer)
	cmd.Stderr = log
	d.must(cmd.Start())
	d.Cleanup(func() {
		_ = stop(cmd)
		if log.Len() > 0 {
			d.Logf("the program said:\n%s", log)
		}
	})
	d.await("the first picture", func() bool { return d.shades(d.filters()) > 50 })
	return cmd
}

func (d *xServer) xdotool(script string, args ...any) {
	if out, err := d.command("xdotool", strings.Fields(fmt.Sprintf(script, args...))...).CombinedOutput(); err != nil {
		d.Fatalf("xdotool: %v\n%s", err, out)
	}
}

// place is where a control of the plan lies on the screen.
func (d *xServer) place(o fyne.CanvasObject) image.Rectangle {
	at := fyne.CurrentApp().Driver().AbsolutePositionForObject(o)
	return image.Rect(0, 0, int(o.Size().Width), int(o.Size().Height)).Add(image.Pt(int(at.X), int(at.Y)+menuHeight))
}

// filters is a patch towards the top left of the filter bank, where the strong filters are.
func (d *xServer) filters() image.Rectangle {
	bank := d.place(d.plan.tabs.current.Panels.All()[1].View)
	return image.Rect(-170, -170, -50, -90).Add(bank.Min.Add(bank.Max).Div(2))
}

// point puts the pointer a share of the way along a control.
func (d *xServer) point(o fyne.CanvasObject, along float64) {
	r := d.place(o)
	d.xdotool("mousemove %d %d sleep 0.2", r.Min.X+int(along*float64(r.Dx())), r.Min.Y+r.Dy()/2)
}

func (d *xServer) row(r image.Rectangle, y int) []byte {
	return d.pixels[4*(y*screenWidth+r.Min.X) : 4*(y*screenWidth+r.Max.X)]
}

// look gives a number that changes when that part of the screen does.
func (d *xServer) look(r image.Rectangle) (sum uint32) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		sum = crc32.Update(sum, crc32.IEEETable, d.row(r, y))
	}
	return sum
}

// shades counts the levels of blue in a part of the screen.
func (d *xServer) shades(r image.Rectangle) int {
	seen := map[byte]bool{}
	for y := r.Min.Y; y < r.Max.Y; y += 3 {
		for x := range r.Dx() {
			seen[d.row(r, y)[4*x]] = true
		}
	}
	return len(seen)
}

func (d *xServer) await(what string, done func() bool) {
	d.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("waited a minute for " + what)
		}
	}
}

// awaitChange does something, and waits for a part of the screen to show it.
func (d *xServer) awaitChange(what string, r image.Rectangle, do func()) {
	d.Helper()
	before := d.look(r)
	do()
	d.await(what, func() bool { return d.look(r) != before })
}

func TestE2ERealWindowSavesWhatItsKnobsDid(t *testing.T) {
	d := newXServer(t)
	program := d.launch("--epochs", "1000")

	for _, setting := range mainKnobs {
		k := d.plan.sidebar.knobs[setting.Name]
		d.awaitChange(setting.Name, d.place(k.Field), func() {
			d.point(k.Sliders[0], 0.5)
			d.xdotool("mousedown 1 sleep 0.1 mousemove_relative -- -10 0 sleep 0.1 mousemove_relative -- -10 0 sleep 0.1 mouseup 1")
		})
	}
	d.awaitChange("the save dialog", d.place(d.plan.sidebar.pickers.data), func() { d.xdotool("key ctrl+s") })
	d.xdotool("type steered")
	d.xdotool("key Return")

	var saved *train.Run
	d.await("the run file", func() bool {
		saved, _ = train.Open(filepath.Join(d.folder, "steered.npz"))
		return saved != nil
	})
	for _, setting := range mainKnobs {
		now := setting.From(saved.Settings)
		if now.Value == setting.Get(saved.Start) ||
			!slices.ContainsFunc(saved.Changes, func(c train.Change) bool { return c.Choice == now }) {
			t.Errorf("%s is %s, and the changes are %v", now.Name, now.Value, saved.Changes)
		}
	}

	if err := stop(program); err != nil {
		t.Errorf("on SIGTERM: %v", err)
	}
	last, err := train.Open(loadPreferences(filepath.Join(d.folder, "kronoscope")).LastRun)
	if err != nil || last.Step < saved.Step || last.Settings != saved.Settings {
		t.Errorf("the run was not kept on closing: %v", err)
	}
}

// Package hosttest stands in for the window in the tests of its parts.
package hosttest

import (
	"errors"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/session"
)

// A Host implements [host.Host] on a real session at full pace, and records
// what it is told. Time passes only as the test advances it.
type Host struct {
	// The latest failure, offer, message and tab.
	Failure, Offered, Said, Tab string
	// OnFrame, if set, is called every frame.
	OnFrame func()

	t       testing.TB
	session *session.Session
	kit     *control.Kit
	folder  string
}

// New makes a host whose session holds a run, paused. Its data may be nil, and the folder "".
func New(t testing.TB, r *train.Run, d *data.Dataset, folder string) *Host {
	t.Helper()
	app := test.NewTempApp(t)
	app.Settings().SetTheme(control.Theme{})
	window := app.NewWindow("")
	window.Resize(fyne.NewSize(1000, 640))
	h := &Host{t: t, session: session.New(0, folder), kit: control.NewKit(window), folder: folder}
	h.Jobs().Report = h.Report
	if err := h.session.Adopt(r, d, ""); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.Close() })
	h.session.SetPace(0)
	h.Advance(0)
	return h
}

// Advance draws one frame, so much later than the last.
func (h *Host) Advance(by time.Duration) {
	h.kit.BeginFrame(h.kit.Now.Add(by))
	h.session.Tick()
	if h.OnFrame != nil {
		h.OnFrame()
	}
	h.kit.EndFrame()
}

// Until draws frames until something is so.
func (h *Host) Until(what string, done func() bool) {
	h.t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		h.Advance(control.TextEvery)
		if done() {
			return
		}
	}
	h.t.Fatalf("never %s; the last failure was %q", what, h.Failure)
}

// Close ends all work and keeps the run, as closing the window does.
func (h *Host) Close() error {
	_, err := h.session.Close()
	return err
}

// Session implements [host.Host].
func (h *Host) Session() *session.Session { return h.session }

// Jobs implements [host.Host].
func (h *Host) Jobs() *jobs.Queue { return h.session.Jobs }

// Kit implements [host.Host].
func (h *Host) Kit() *control.Kit { return h.kit }

// Folder implements [host.Host].
func (h *Host) Folder() string { return h.folder }

// Report implements [host.Host]. A panic that was caught fails the test.
func (h *Host) Report(err error) {
	if fault, ok := errors.AsType[*jobs.Panic](err); ok {
		h.t.Error(fault.Text)
	}
	if err != nil {
		h.Failure = err.Error()
	}
}

// Offer implements [host.Host].
func (h *Host) Offer(text, _ string, _ func()) { h.Offered = text }

// Say implements [host.Host].
func (h *Host) Say(text string) { h.Said = text }

// ShowTab implements [host.Host].
func (h *Host) ShowTab(title string) { h.Tab = title }

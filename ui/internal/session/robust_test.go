package session

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
)

func TestTheRunOfAWindowThatDiedIsRecoveredAndResumes(t *testing.T) {
	folder, d := t.TempDir(), runtest.Bars(t, true)
	checkpoints, err := library.NewCheckpoints(folder)
	must(t, err)
	s := New(1, folder)
	s.CheckpointTo(checkpoints)
	must(t, s.Adopt(runtest.Untrained(t, d, "persistent=true"), d, ""))
	t.Cleanup(func() { _, _ = s.Close() })
	steps(t, s, 13)
	s.checkpoint(time.Now().Add(checkpointEvery))
	settle(s)
	if found, err := library.Recover(folder); found.Run != "" || err != nil {
		t.Fatalf("a window that lives gave up %+v: %v", found, err)
	}

	checkpoints.Close(false) // as the system does
	found, err := library.Recover(folder)
	must(t, err)
	r, err := train.Open(found.Run)
	must(t, err)
	resumed, err := train.Resume(d, r, train.Options{})
	must(t, err)
	defer resumed.Close()
	if r.Step != 13 || len(kept(folder)) != 1 || !same(resumed.Train(t.Context(), nil), runtest.Trained(t, d, "persistent=true")) {
		t.Errorf("step %d was recovered, among %q", r.Step, kept(folder))
	}
}

func TestAWindowThatClosesLeavesNothingToRecover(t *testing.T) {
	folder := t.TempDir()
	checkpoints, err := library.NewCheckpoints(folder)
	must(t, err)
	s, _ := trained(t, folder)
	s.CheckpointTo(checkpoints)
	steps(t, s, 1)
	s.checkpoint(time.Now().Add(checkpointEvery))
	_, err = s.Close()
	must(t, err)
	if left, _ := os.ReadDir(filepath.Join(folder, "open")); len(left) > 0 || len(kept(folder)) != 1 {
		t.Errorf("left %v, and kept %q", left, kept(folder))
	}
}

// opened gives a session whose opening run has played to its end by itself.
func opened(t *testing.T, folder string) *Session {
	t.Helper()
	d, s := runtest.Bars(t, true), New(1, folder)
	must(t, s.Adopt(runtest.Untrained(t, d), d, ""))
	t.Cleanup(func() { _, _ = s.Close() })
	s.SetPace(0)
	must(t, s.PlayUnasked())
	watch(s)
	return s
}

func watch(s *Session) {
	for settle(s); s.live.Sync().Playing; {
		time.Sleep(time.Millisecond)
	}
	settle(s)
}

func TestAnUntouchedRunIsKeptOnceAtMost(t *testing.T) {
	folder := t.TempDir()
	if path, err := opened(t, folder).Close(); path != "" || err != nil || len(kept(folder)) != 0 {
		t.Errorf("a window that was only watched kept %q: %v", kept(folder), err)
	}
	for range 2 {
		s := opened(t, folder)
		for range 3 {
			must(t, s.Restart())
			watch(s)
		}
	}
	if len(kept(folder)) != 1 {
		t.Errorf("six restarts kept %q", kept(folder))
	}
	s := opened(t, folder)
	must(t, s.Set(train.Choice{Name: "lr", Value: "0.007"}))
	if path, err := s.Close(); path == "" || err != nil || len(kept(folder)) != 2 {
		t.Errorf("with a knob turned, it kept %q: %v", kept(folder), err)
	}
}

func TestAnUntouchedRunIsKeptIfTheUserDidNotCloseIt(t *testing.T) {
	s := opened(t, t.TempDir())
	s.KeepUntouched()
	if path, err := s.Close(); path == "" || err != nil {
		t.Errorf("closed on %q: %v", path, err)
	}
}

func TestARewindOutlastsAVisitToTheOtherRun(t *testing.T) {
	s := steered(t, "")
	must(t, s.Rewind(2))
	shown := s.Run()
	s.Switch()
	settle(s)
	if !s.Upscaling() {
		t.Fatal("it did not turn to a run of super-resolution")
	}
	s.Switch()
	if s.Run() != shown || !s.Rewound() {
		t.Errorf("epoch %v is on show", s.Run().Epoch())
	}
}

func TestAResizeAndBackIsAnotherMoment(t *testing.T) {
	s, _ := trained(t, "")
	before, size := s.Moment(), s.Run().Settings.Hidden.String()
	for _, value := range []string{"1x1", size} {
		must(t, s.Set(train.Choice{Name: "hidden", Value: value}))
		steps(t, s, 0)
	}
	if s.Moment() == before {
		t.Error("the figures of the model that was cut down would still be shown")
	}
}

// The steps that are asked for here would take minutes. A rewind abandons them.
func TestARewindDoesNotWaitForSteps(t *testing.T) {
	s := steered(t, "")
	must(t, s.Set(train.Choice{Name: "hidden", Value: "128x128"}, train.Choice{Name: "cd", Value: "100"},
		train.Choice{Name: "batch", Value: "10000"}))
	must(t, s.Set(train.Choice{Name: "epochs", Value: "10000"}))
	for range 10000 {
		must(t, s.Step())
	}
	must(t, s.Rewind(1), s.Step())
	s.live.Sync()
	s.Tick()
	if r := s.Run(); r.Epoch() > 2 || r.Settings.CD != 1 {
		t.Errorf("epoch %v is on show", r.Epoch())
	}
}

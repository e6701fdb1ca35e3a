package session

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// finish plays until the trainer stops.
func finish(t *testing.T, s *Session) *train.Run {
	t.Helper()
	must(t, s.Play())
	for s.live.Sync().Playing {
		time.Sleep(time.Millisecond)
	}
	settle(s)
	return s.Run()
}

func steps(t *testing.T, s *Session, n int) {
	t.Helper()
	for range n {
		must(t, s.Step())
	}
	s.live.Sync()
	s.Tick()
}

// steered gives a session on a run that was changed by hand in epochs 2 and 3,
// finished at epoch 5, and trained further to epoch 10.
func steered(t *testing.T, folder string, choices ...string) *Session {
	t.Helper()
	d, s := runtest.Bars(t, true), New(0, folder)
	s.Jobs.Report = func(err error) { t.Error(err) }
	must(t, s.Adopt(runtest.Untrained(t, d, choices...), d, ""))
	t.Cleanup(func() { _, _ = s.Close() })
	s.SetPace(0)
	steps(t, s, 23)
	must(t, s.Set(train.Choice{Name: "lr", Value: "0.03"}, train.Choice{Name: "batch", Value: "7"}))
	steps(t, s, 11)
	must(t, s.Set(train.Choice{Name: "hidden", Value: "5x4"}))
	finish(t, s)
	finish(t, s)
	return s
}

func same(a, b *train.Run) bool {
	return a.Step == b.Step && a.Settings == b.Settings && slices.Equal(a.Changes, b.Changes) && a.Mismatch(b) == ""
}

func TestPlayingFromAnyMomentRepeatsTheParentRace(t *testing.T) {
	for _, kind := range model.Kinds() {
		folder := t.TempDir()
		s := steered(t, folder, "model="+string(kind), "hidden=3x3", "persistent=true")
		parent := s.Run()
		for _, epoch := range []float64{0, 1, 2.4, 3.2, 5, 7} {
			must(t, s.Rewind(epoch))
			if r := s.Run(); !s.Rewound() || s.Finished() || r.Epoch() < epoch-0.5 || r.Epoch() > epoch+0.5 {
				t.Fatalf("%s: rewinding to epoch %v shows epoch %v", kind, epoch, r.Epoch())
			}
			if again := finish(t, s); again == parent || !same(again, parent) || s.Rewound() {
				t.Errorf("%s: from epoch %v it ends at step %d with %v, and its parent at %d with %v",
					kind, epoch, again.Step, again.Changes, parent.Step, parent.Changes)
			}
		}
		if s.Serial() != 1 || len(kept(folder)) != 0 {
			t.Errorf("%s: repeats made %d runs, and kept %q", kind, s.Serial(), kept(folder))
		}
	}
}

func TestARepeatDrawsTheCurveThatItDrewBefore(t *testing.T) {
	s := steered(t, t.TempDir())
	parent := s.Run()
	for _, epoch := range []float64{0, 2.4, 7} {
		must(t, s.Rewind(epoch))
		steps(t, s, 3) // pauses, off the parent's points too
		if r := s.Run(); r.Curve[len(r.Curve)-1].Step != r.Step {
			t.Errorf("paused at step %d, the curve has no point there", r.Step)
		}
		if again := finish(t, s); again == parent || !slices.Equal(again.Curve, parent.Curve) {
			t.Errorf("from epoch %v it draws %d points, unlike its parent's %d", epoch, len(again.Curve), len(parent.Curve))
		}
	}
}

func TestAChangeBranchesAndTheParentIsKept(t *testing.T) {
	folder := t.TempDir()
	s := steered(t, folder)
	parent := s.Run()
	must(t, s.Rewind(1))
	steps(t, s, 2) // part of the way through a repeat
	fork := s.Run()
	must(t, s.Set(train.Choice{Name: "momentum", Value: "0.5"}))
	branch := finish(t, s)

	// The oracle is the command line's way to the same run.
	direct, err := train.New(s.Data(), parent.Start, train.Options{})
	must(t, err)
	defer direct.Close()
	must(t, direct.Plan(fork.Epoch(), "momentum", "0.5"))
	if want := direct.Train(t.Context(), nil); !same(branch, want) {
		t.Errorf("the branch has changes %v, and should equal a run with %v", branch.Changes, want.Changes)
	}
	if ancestors := s.Run().Branch; ancestors == nil || !slices.Equal(ancestors.Curves[0], parent.Curve) {
		t.Error("the parent's curve is not the ancestor")
	}
	paths := kept(folder)
	if len(paths) != 1 {
		t.Fatalf("kept %q", paths)
	}
	saved, err := train.Open(paths[0])
	must(t, err)
	if !same(saved, parent) {
		t.Errorf("the parent was kept at step %d of %d", saved.Step, parent.Step)
	}
	must(t, s.Rewind(0))
	if s.Run().Step != 0 || s.Jobs.Task() != nil {
		t.Errorf("the branch goes back only to step %d", s.Run().Step)
	}
}

func TestARefusedOrEmptyChangeMakesNoBranch(t *testing.T) {
	s := steered(t, "")
	must(t, s.Rewind(4))
	shown := s.Run()
	must(t, s.Set(train.Choice{Name: "lr", Value: "0.03"}))
	if err := s.Set(train.Choice{Name: "epochs", Value: "1"}); err == nil || s.Serial() != 1 || s.Run() != shown {
		t.Errorf("run %d is at epoch %v: %v", s.Serial(), s.Run().Epoch(), err)
	}
}

func TestClosingDuringARepeatKeepsTheWholeRun(t *testing.T) {
	s := steered(t, t.TempDir())
	parent := s.Run()
	must(t, s.Rewind(1))
	steps(t, s, 1)
	must(t, s.Rewind(8))
	if s.Run().Epoch() < 7 || !same(s.Latest()(), parent) {
		t.Errorf("what lay ahead is lost: epoch %v is on show", s.Run().Epoch())
	}
	path, err := s.Close()
	must(t, err)
	saved, err := train.Open(path)
	must(t, err)
	if !same(saved, parent) {
		t.Errorf("kept step %d of %d", saved.Step, parent.Step)
	}
}

func TestSkipWalksThroughTheMoments(t *testing.T) {
	s := steered(t, "")
	end := s.Run().Step
	must(t, s.Skip(-1))
	one := s.Run().Step
	must(t, s.Skip(-1))
	two := s.Run().Step
	must(t, s.Skip(5))
	if two >= one || one >= end || s.Rewound() {
		t.Errorf("steps %d, %d, %d, then %d", end, one, two, s.Run().Step)
	}
}

func TestBranchesHoldABoundedHistory(t *testing.T) {
	s := steered(t, "")
	for i := range 12 {
		must(t, s.Skip(-1), s.Set(train.Choice{Name: "decay", Value: []string{"0", "0.001"}[i%2]}), s.Further())
		steps(t, s, 40)
	}
	if n, ancestors := len(s.Snapshots()), len(s.Run().Branch.Curves); n > 241 || ancestors != mostAncestors || s.Snapshots()[0].Step != 0 {
		t.Errorf("%d moments from step %d, and %d ancestors", n, s.Snapshots()[0].Step, ancestors)
	}
}

func TestAFileIsRewoundByReplayRace(t *testing.T) {
	s, path := steered(t, ""), filepath.Join(t.TempDir(), "run.npz")
	parent := s.Run()
	must(t, parent.Save(path))
	s.Open(path)
	settle(s)

	must(t, s.Rewind(1))
	s.Jobs.Task().Cancel()
	settle(s)
	if s.Rewound() {
		t.Error("a cancelled replay rewound the run")
	}
	must(t, s.Rewind(4), s.Rewind(1))
	settle(s)
	if s.Run().Epoch() < 0.7 || s.Run().Epoch() > 1.3 || len(s.Run().Changes) != 0 {
		t.Fatalf("epoch %v is on show, after %v", s.Run().Epoch(), s.Run().Changes)
	}
	if !same(finish(t, s), parent) {
		t.Error("the repeat differs from the file")
	}
	if got, err := s.Close(); got != path || err != nil {
		t.Errorf("closed on %q: %v", got, err)
	}
}

func TestARunThatWasTrainedOnRewindsToBeforeItWasOpened(t *testing.T) {
	s, reports := trained(t, "")
	whole := finish(t, s)
	must(t, s.Rewind(1))
	settle(s)
	if s.Run().Epoch() > 1.3 || len(*reports) > 0 {
		t.Fatalf("epoch %v is on show; reported %v", s.Run().Epoch(), *reports)
	}
	if !same(finish(t, s), whole) {
		t.Error("the repeat differs")
	}
}

func TestWithoutDataThereIsNoRewinding(t *testing.T) {
	s := New(0, "")
	must(t, s.Adopt(runtest.Trained(t, runtest.Bars(t, true)), nil, ""))
	if err := s.Rewind(1); !errors.Is(err, ErrNoHistory) || s.Rewound() {
		t.Errorf("got %v", err)
	}
}

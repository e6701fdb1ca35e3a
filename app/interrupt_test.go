package app

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"path/filepath"
	"reflect"
	"sync/atomic"
	"testing"

	"kronoscope/model/train"
)

// impatient is a context that ends, as at Ctrl-C, once it has been consulted so many times.
type impatient struct {
	context.Context
	left atomic.Int64
}

func (c *impatient) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// trainUntil runs the train command in this process.
func trainUntil(ctx context.Context, t *testing.T, args ...string) (summary, int) {
	t.Helper()
	var stdout bytes.Buffer
	root := rootCommand(identity{})
	root.SetArgs(append([]string{"train", "--json"}, args...))
	root.SetOut(&stdout)
	root.SetErr(io.Discard)
	status := conclude(root.ExecuteContextC(ctx))
	var s summary
	if err := json.Unmarshal(stdout.Bytes(), &s); err != nil {
		t.Fatalf("exit status %d: %v", status, err)
	}
	return s, status
}

func TestAnInterruptedRunIsSavedAndResumes(t *testing.T) {
	broken, whole := filepath.Join(t.TempDir(), "broken.npz"), filepath.Join(t.TempDir(), "whole.npz")
	args := []string{
		"--data", "fashion-sample", "--model", "classmvrbm", "--hidden", "6x6", "--epochs", "4", "--at", "3:momentum=0.5",
		"--out",
	}
	ctx := &impatient{Context: t.Context()}
	ctx.left.Store(777)
	if s, status := trainUntil(ctx, t, append(args, broken)...); status != exitInterrupted || s.Status != train.Interrupted ||
		s.Steps == 0 || s.Accuracy == nil {
		t.Fatalf("exit status %d with %+v", status, s)
	}
	trainUntil(t.Context(), t, "--resume", broken, "--out", broken)
	trainUntil(t.Context(), t, append(args, whole)...)

	a, errA := train.Open(broken)
	b, errB := train.Open(whole)
	if errA != nil || errB != nil || !reflect.DeepEqual(a.Model.Arrays(), b.Model.Arrays()) {
		t.Errorf("the resumed run differs from an unbroken one (%v, %v)", errA, errB)
	}
}

package app

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"kronoscope/model/train"
)

// startHeedingHangUps starts a process that does not ignore SIGHUP, even under nohup.
// A child inherits a signal that is ignored, but not one that is caught.
func startHeedingHangUps(cmd *exec.Cmd) error {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, syscall.SIGHUP)
	defer signal.Stop(caught)
	return cmd.Start()
}

func TestARunOutlivesItsProcess(t *testing.T) {
	for name, sent := range map[string]os.Signal{"SIGKILL": os.Kill, "SIGHUP": syscall.SIGHUP} {
		t.Run(name, func(t *testing.T) {
			if sent != os.Kill && runtime.GOOS == "windows" {
				t.Skip("Windows has no such signal")
			}
			broken, whole := filepath.Join(t.TempDir(), "broken.npz"), filepath.Join(t.TempDir(), "whole.npz")
			args := []string{
				"--data", "fashion-sample", "--train-per-class", "10", "--hidden", "4x4", "--persistent", "--epochs", "10000",
				"--cd", "20", "--threads", "1",
			}
			cmd := exec.Command("kronoscope", append([]string{"train", "--out", broken}, args...)...)
			cmd.Env = append(os.Environ(), checkpointAlways+"=1")
			if err := startHeedingHangUps(cmd); err != nil {
				t.Fatal(err)
			}
			for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
				if _, err := os.Stat(broken); err == nil {
					break
				}
			}
			_ = cmd.Process.Signal(sent) // the exit status tells
			_ = cmd.Wait()
			left, err := train.Open(broken)
			if err != nil || sent != os.Kill && (cmd.ProcessState.ExitCode() != exitInterrupted || left.Result == nil) {
				t.Fatalf("it ended with %v: %v", cmd.ProcessState, err)
			}

			until := strconv.Itoa(int(left.Epoch()) + 5)
			trainUntil(t.Context(), t, "--resume", broken, "--until", until, "--out", broken)
			trainUntil(t.Context(), t, append(args, "--until", until, "--out", whole)...)
			if files, _ := os.ReadDir(filepath.Dir(broken)); len(files) != 1 {
				t.Errorf("beside the resumed run lie %v", files)
			}
			a, errA := train.Open(broken)
			b, errB := train.Open(whole)
			if errA != nil || errB != nil || left.Step == 0 || !reflect.DeepEqual(a.Model.Arrays(), b.Model.Arrays()) {
				t.Errorf("resumed from step %d, the run differs from an unbroken one (%v, %v)", left.Step, errA, errB)
			}
		})
	}
}

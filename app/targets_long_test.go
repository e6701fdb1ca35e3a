//go:build long

package app

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestLongMNISTFiguresHoldAndNumPyAgrees(t *testing.T) {
	dir := t.TempDir()
	run := func(name, args string) summary {
		path := filepath.Join(dir, name+".npz")
		if !strings.Contains(args, "--resume") {
			args += " --holdout 0" // the papers' protocol
		}
		s, _ := trainUntil(t.Context(), t, append(strings.Fields(args), "--out", path)...)
		t.Logf("%s: accuracy %.4f", args, *s.Accuracy)
		if python := pythonWithNumPy(); python != "" && !strings.Contains(args, "--resume") {
			reported, _ := json.Marshal(s)
			check := exec.Command(python, "testdata/figures.py", path, "../assets/mnist/train", "../assets/mnist/t10k")
			check.Stdin = bytes.NewReader(reported)
			if out, err := check.CombinedOutput(); err != nil {
				t.Errorf("%s: %s", args, out)
			}
		}
		return s
	}
	if s := run("class", "--model classmvrbm --epochs 20"); *s.Accuracy < 0.975 {
		t.Errorf("ClassMVRBM has accuracy %v", *s.Accuracy)
	}
	s := run("mvgrbm", "--model mvgrbm --hidden 15x15 --epochs 10")
	resume := "--resume " + filepath.Join(dir, "mvgrbm.npz")
	was, shrunk, grown := *s.ReconError, *run("shrunk", resume+" --hidden 10x10").ReconError,
		*run("grown", resume+" --hidden 20x20").ReconError
	t.Logf("error %.4f; shrunk %.4f; grown %.4f", was, shrunk, grown)
	if *s.Accuracy < 0.97 || was > 0.17 || shrunk > 0.28 || grown < was-0.01 || grown > was+0.01 {
		t.Error("MVGRBM misses a target")
	}
}

func TestLongDefaultsReachTheirAccuracy(t *testing.T) {
	shared := os.Getenv("KRONOSCOPE_TEST_DATA")
	sets := []struct {
		name   string
		splits int
		flags  []string
	}{
		{"MNIST", 1, nil},
		{"ETH-80", 5, []string{"--data", filepath.Join(shared, "eth80"), "--size", "32x32", "--train-per-group", "21"}},
		{"COIL-20", 5, []string{"--data", filepath.Join(shared, "coil20"), "--size", "32x32", "--train-per-class", "36"}},
	}
	for flags, targets := range map[string][3]float64{
		"--model rbm":                   {0.96, 0.83},
		"--model igbrbm":                {0.955, 0.865},
		"--model mvrbm":                 {0.967, 0.84},
		"--model mvgrbm":                {0.97, 0, 0.985},
		"--model mvgrbm --hidden 10x10": {0, 0.885},
		"--model classrbm":              {0.975, 0.89, 0.9779},
		"--model classmvrbm":            {0.978, 0.9, 0.9896},
		"--model classmvrbm --shift 1":  {0.982},
	} {
		for i, set := range sets {
			if targets[i] == 0 {
				continue
			}
			t.Run(set.name+" "+flags, func(t *testing.T) {
				if set.flags != nil && shared == "" {
					t.Skip("KRONOSCOPE_TEST_DATA is not set")
				}
				var mean float64
				for split := range set.splits {
					s, _ := trainUntil(t.Context(), t, append(strings.Fields(flags+" --seed "+strconv.Itoa(split+1)), set.flags...)...)
					mean += *s.Accuracy / float64(set.splits)
				}
				t.Logf("accuracy %.4f", mean)
				if mean < targets[i] {
					t.Errorf("the target is %.4f", targets[i])
				}
			})
		}
	}
}

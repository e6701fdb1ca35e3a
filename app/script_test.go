package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kronoscope/model/train"
)

// checkpointAlways names a variable that spares a test the wait for a checkpoint.
const checkpointAlways = "KRONOSCOPE_TEST_CHECKPOINTS"

// TestMain lets tests run this test binary as kronoscope, which is then on PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"kronoscope": func() {
			if os.Getenv(checkpointAlways) != "" {
				checkpointEvery = 0
			}
			os.Exit(Main("[Details]\nName = 'Kronoscope'\nID = 'org.kronoscope.test'\nVersion = '9.8.7'", os.Args[1:]))
		},
	})
}

// TestScripts runs the command line as the files in testdata/script describe.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	python, symlinks := pythonWithNumPy(), makesSymlinks(t)
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"} {
				env.Setenv(name, env.WorkDir)
			}
			env.Setenv("TESTDATA", testdata)
			env.Setenv("PYTHON", python)
			return nil
		},
		Condition: func(name string) (bool, error) {
			switch name {
			case "numpy":
				return python != "", nil
			case "realsymlink":
				return symlinks, nil
			}
			return false, fmt.Errorf("there is no condition %q", name)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits, "key": scriptKey, "sameweights": scriptSameWeights, "bars": scriptBars,
		},
	})
}

func pythonWithNumPy() string {
	for _, name := range []string{"/usr/bin/python3", "python3"} {
		if path, err := exec.LookPath(name); err == nil && exec.Command(path, "-c", "import numpy").Run() == nil {
			return path
		}
	}
	return ""
}

// makesSymlinks looks for the link that it asks for, as testscript's own condition
// does not: Wine 8 reports success, and makes none.
func makesSymlinks(t *testing.T) bool {
	link := filepath.Join(t.TempDir(), "link")
	if os.Symlink("target", link) != nil {
		return false
	}
	_, err := os.Lstat(link)
	return err == nil
}

// exits STATUS COMMAND… runs a command, and checks its exit status.
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Check(err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// key NAME [VALUE | LEAST MOST] checks the one JSON object on standard output.
func scriptKey(ts *testscript.TestScript, absent bool, args []string) {
	var object map[string]json.RawMessage
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &object))
	raw, found := object[args[0]]
	text := strings.Trim(string(raw), `"`)
	number := func(text string) float64 {
		v, err := strconv.ParseFloat(text, 64)
		ts.Check(err)
		return v
	}
	if found == absent || len(args) == 2 && text != args[1] ||
		len(args) == 3 && (number(text) < number(args[1]) || number(text) > number(args[2])) {
		ts.Fatalf("%s is %q, want %v", args[0], text, args[1:])
	}
}

// sameweights A B checks that two run files hold the same arrays, bit for bit.
func scriptSameWeights(ts *testscript.TestScript, differ bool, args []string) {
	a, err := train.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	b, err := train.Open(ts.MkAbs(args[1]))
	ts.Check(err)
	if same := reflect.DeepEqual(a.Model.Arrays(), b.Model.Arrays()); same == differ {
		ts.Fatalf("the same arrays: %v", same)
	}
}

// bars DIR COUNT SEED writes 10×12 images of a noisy bar, in three class folders.
func scriptBars(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	seed, err := strconv.ParseUint(args[2], 10, 64)
	ts.Check(err)
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range count {
		image, at := []byte("P5 12 10 255\n"), 2+rng.IntN(6)
		for p := range 120 {
			row, col := p/12, p%12
			shade := byte(rng.IntN(60))
			if []bool{row == at, col == at, row+col == at+6}[i%3] {
				shade += 190
			}
			image = append(image, shade)
		}
		dir := ts.MkAbs(filepath.Join(args[0], []string{"across", "down", "slant"}[i%3]))
		ts.Check(os.MkdirAll(dir, 0o755))
		ts.Check(os.WriteFile(filepath.Join(dir, fmt.Sprintf("%03d.pgm", i)), image, 0o644))
	}
}

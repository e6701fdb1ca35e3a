package train

import (
	"crypto/sha256"
	"encoding/binary"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
)

var repin = flag.Bool("repin", false, "rewrite testdata/pinned after a deliberate change of arithmetic")

// pinnedRuns are short runs that between them take every path of the arithmetic.
var pinnedRuns = []struct {
	name, settings string
	layers         int
}{
	{"mvgrbm", "model=mvgrbm", 0},
	{"mvrbm", "model=mvrbm", 0},
	{"rbm", "model=rbm", 0},
	{"igbrbm", "model=igbrbm", 0},
	{"classmvrbm", "model=classmvrbm", 0},
	{"classrbm", "model=classrbm", 0},
	{"multimodal-mvgrbm", "model=mvgrbm", 2},
	{"multimodal-mvrbm", "model=mvrbm", 2},
	{"paper-mvgrbm", "model=mvgrbm preset=paper lr=0.0001", 0},
	{"paper-igbrbm", "model=igbrbm preset=paper lr=0.0001", 0},
	{"paper-classmvrbm", "model=classmvrbm preset=paper", 0},
}

// pinnedRun trains half-way, and goes on from a file. On the way it shrinks, grows
// and turns the other knobs.
func pinnedRun(t *testing.T, d *data.Dataset, settings string) *Run {
	trainer := begin(t, d, "preset=features holdout=0 epochs=8 batch=60 lr=0.01 hidden=9x8 "+settings)
	for i, c := range choices("shift=1 hidden=3x6 noise=0.5 persistent=true variances=learned hidden=10x7 cd=2") {
		must(t, trainer.Plan(float64(i+1), c.Name, c.Value))
	}
	must(t, trainer.StopAt(4.5))
	half := throughFile(t, trainer.Train(t.Context(), nil))
	r := opened(t)(Resume(d, half, Options{})).Train(t.Context(), nil)
	if r.Status != Finished {
		t.Fatalf("%s ended %s", settings, r.Status)
	}
	return r
}

func hashArrays(t *testing.T, r *Run) string {
	hash := sha256.New()
	for _, a := range r.Model.Arrays() {
		fmt.Fprint(hash, a.Name, a.Shape)
		must(t, binary.Write(hash, binary.LittleEndian, a.Values))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:12])
}

// Stored runs replay only while the arithmetic keeps its bits.
func TestWeightsKeepTheirBits(t *testing.T) {
	defer kernel.Use(kernel.Name()) //nolint:errcheck // it is in use now
	for _, name := range kernel.Available() {
		t.Run(name, func(t *testing.T) {
			must(t, kernel.Use(name))
			var got strings.Builder
			for _, run := range pinnedRuns {
				d := spots(t)
				d.Channels = run.layers
				fmt.Fprintln(&got, hashArrays(t, pinnedRun(t, d, run.settings)), run.name)
			}
			// Go's own arithmetic differs between architectures: on ARM it fuses products.
			path := filepath.Join("testdata", "pinned", runtime.GOARCH+"-"+name+".txt")
			if *repin {
				must(t, os.WriteFile(path, []byte(got.String()), 0o644))
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Skip("nothing is pinned for this architecture:", err)
			}
			if got.String() != strings.ReplaceAll(string(want), "\r\n", "\n") {
				t.Errorf("the weights' hashes are\n%s\nand were\n%s", &got, want)
			}
		})
	}
}

package superres

import (
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
)

// Saved runs find their data by this fingerprint, so it must never change.
func TestEmbeddedPatchesAreAlwaysTheSame(t *testing.T) {
	d := embeddedPatches()
	train, test := d.Split(1)
	if got, want := d.Fingerprint(), "2c60b070a9ae4183"; got != want || train.Len() != trainPatches || test.Len() != testPatches {
		t.Errorf("%d and %d patches have fingerprint %s, want %s", train.Len(), test.Len(), got, want)
	}
	if again := must(Patches(t.Context(), data.SuperResolution, d.Source.Data, nil)); again.Fingerprint() != d.Fingerprint() {
		t.Error("the source gives other patches")
	}
}

func TestAPatchHoldsTheResidualAndFourDerivatives(t *testing.T) {
	truth := noise(leastSide, leastSide) // which has room for one patch
	bicubic := resized(resized(truth, 0.5).quantise(), 2)
	var want []float32
	for layer := range layers {
		for i := range area {
			x, y := 2+i%side, 2+i/side
			b := func(dx, dy int) float32 { return bicubic.row(y + dy)[x+dx] }
			want = append(want, []float32{
				truth.row(y)[x] - b(0, 0), b(1, 0) - b(-1, 0), b(0, 1) - b(0, -1),
				b(-2, 0) - 2*b(0, 0) + b(2, 0), b(0, -2) - 2*b(0, 0) + b(0, 2),
			}[layer])
		}
	}
	if got := (sampling{values: patchValues, cut: cutUpright}).drawFrom(truth, 1, rand.New(rand.NewPCG(0, 0))); !slices.Equal(got, want) {
		t.Errorf("out by %v", farthest(got, want))
	}
}

func TestAFolderGivesWhatItCan(t *testing.T) {
	folder := t.TempDir()
	put := func(name string, img image.Image) {
		path := filepath.Join(folder, name)
		err := os.MkdirAll(filepath.Dir(path), 0o755)
		if err == nil && img == nil {
			err = os.WriteFile(path, []byte("not an image"), 0o644)
		} else if err == nil {
			err = Save(t.Context(), path, img, data.Metadata{})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	refused := func(want string) {
		t.Helper()
		if _, err := Patches(t.Context(), data.SuperResolution, folder, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	put("notes.txt", nil)
	put(".thumbnails/a.png", face(20, 20))
	refused("no file ends in")
	put("icon.png", face(13, 40))
	refused("a patch needs 14×14")

	put("broken.jpg", nil)
	put("a.PNG", face(31, 45))
	put("below/b.bmp", face(14, 14))
	d := must(Patches(t.Context(), data.SuperResolution, folder, nil))
	if len(d.Warnings) != 2 || !strings.Contains(d.Warnings[0], "broken.jpg") || !strings.Contains(d.Warnings[1], "icon.png") {
		t.Errorf("warnings are %q", d.Warnings)
	}
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(folder, moved); err != nil {
		t.Fatal(err)
	}
	again := must(Patches(t.Context(), data.SuperResolution, moved, nil))
	if again.Fingerprint() != d.Fingerprint() || d.Source.Data != folder {
		t.Errorf("moving the folder %s changes its patches", d.Source.Data)
	}
}

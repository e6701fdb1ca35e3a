package ingest_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kronoscope/data"
)

func sharedPath(t *testing.T, name string) string {
	t.Helper()
	root := os.Getenv("KRONOSCOPE_TEST_DATA")
	if root == "" {
		t.Skip("KRONOSCOPE_TEST_DATA is not set")
	}
	return filepath.Join(root, name)
}

func TestPublicDataOpensWithNoSettings(t *testing.T) {
	for _, want := range []struct {
		name           string
		count, classes int
		size           data.Size
	}{
		{"coil20", 1440, 20, data.Size{Rows: 64, Cols: 64}},
		{"eth80", 3280, 8, data.Size{Rows: 64, Cols: 64}},
		{"samples/att_faces", 400, 40, data.Size{Rows: 56, Cols: 46}},
		{"samples/ORL_32x32.mat", 400, 40, data.Size{Rows: 32, Cols: 32}},
		{"samples/COIL20_samples_in_columns.mat", 1440, 20, data.Size{Rows: 32, Cols: 32}},
		{"samples/usps_2007.mat", 2007, 10, data.Size{Rows: 16, Cols: 16}},
		{"samples/binaryalphadigs.mat", 1404, 36, data.Size{Rows: 20, Cols: 16}},
		{"samples/kaggle_mnist_train_small.csv", 229, 10, data.Size{Rows: 28, Cols: 28}},
		{"samples/mnist_train_100.csv", 100, 10, data.Size{Rows: 28, Cols: 28}},
		{"samples/optdigits.tes", 1797, 10, data.Size{Rows: 8, Cols: 8}},
		{"samples/semeion.data", 1593, 10, data.Size{Rows: 16, Cols: 16}},
		{"samples/digits.npz", 1797, 10, data.Size{Rows: 8, Cols: 8}},
	} {
		t.Run(want.name, func(t *testing.T) {
			d := mustOpen(t, data.Source{Data: sharedPath(t, want.name)})
			if d.All.Len() != want.count || len(d.All.Classes) != want.classes || sizeOf(d.All) != want.size || d.Warnings != nil {
				t.Errorf("%d images of %v in %d classes, warnings %q", d.All.Len(), sizeOf(d.All), len(d.All.Classes), d.Warnings)
			}
		})
	}
}

func TestMATLABsOwnVersion73(t *testing.T) {
	d := mustOpen(t, data.Source{Data: sharedPath(t, "samples/ORL_32x32_v73.mat")})
	if d.All.Len() != 400 || len(d.All.Classes) != 40 || sizeOf(d.All) != (data.Size{Rows: 32, Cols: 32}) {
		t.Errorf("%d images of %v in %d classes", d.All.Len(), sizeOf(d.All), len(d.All.Classes))
	}
	if wantWarnings(t, d); d.Levels.White != d.Levels.Greatest { // each of its rows has a length of 1
		t.Errorf("the levels are %+v", d.Levels)
	}
}

func TestNoClassOfSilhouettesIsTurned(t *testing.T) {
	all := mustOpen(t, data.Source{Data: sharedPath(t, "samples/silhouettes.mat")}).All
	classes := make([]sample, len(all.Classes))
	for i := range 4100 {
		classes[all.Label(i)].images = append(classes[all.Label(i)].images, all.Bytes(i))
	}
	for k, class := range classes {
		if class.size = square; mustOpen(t, data.Source{Data: saved(t, class.npy(784))}).Source.Transpose {
			t.Errorf("%s is turned", all.Classes[k])
		}
	}
}

func TestETH80SplitsByObject(t *testing.T) {
	train, test := mustOpen(t, data.Source{Data: sharedPath(t, "eth80"), Size: data.Size{Rows: 32, Cols: 32}, TrainPerGroup: 21}).Split(1)
	if train.Len() != 80*21 || test.Len() != 80*20 {
		t.Errorf("%d training and %d test images", train.Len(), test.Len())
	}
}

func TestFormatSuitesOpenOrSayWhatTheyHold(t *testing.T) {
	paths, _ := filepath.Glob(sharedPath(t, "formats/*/*.[mp][an][tg]"))
	if len(paths) == 0 {
		t.Fatal("no files")
	}
	for _, path := range paths {
		switch name := filepath.Base(path); {
		case strings.HasSuffix(name, ".png") || strings.HasPrefix(name, "test3dmatrix"):
			mustOpen(t, data.Source{Data: path})
		default:
			wantError(t, data.Source{Data: path}, " holds ")
		}
	}
}

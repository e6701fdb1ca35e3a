package data

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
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
		size           Size
	}{
		{"coil20", 1440, 20, Size{64, 64}},
		{"eth80", 3280, 8, Size{64, 64}},
		{"samples/att_faces", 400, 40, Size{56, 46}},
		{"samples/ORL_32x32.mat", 400, 40, Size{32, 32}},
		{"samples/COIL20_samples_in_columns.mat", 1440, 20, Size{32, 32}},
		{"samples/usps_2007.mat", 2007, 10, Size{16, 16}},
		{"samples/binaryalphadigs.mat", 1404, 36, Size{20, 16}},
		{"samples/kaggle_mnist_train_small.csv", 229, 10, Size{28, 28}},
		{"samples/mnist_train_100.csv", 100, 10, Size{28, 28}},
		{"samples/optdigits.tes", 1797, 10, Size{8, 8}},
		{"samples/semeion.data", 1593, 10, Size{16, 16}},
		{"samples/digits.npz", 1797, 10, Size{8, 8}},
	} {
		t.Run(want.name, func(t *testing.T) {
			d := mustOpen(t, Source{Data: sharedPath(t, want.name)})
			if d.All.Len() != want.count || len(d.All.Classes) != want.classes || d.All.size() != want.size || d.Warnings != nil {
				t.Errorf("%d images of %v in %d classes, warnings %q", d.All.Len(), d.All.size(), len(d.All.Classes), d.Warnings)
			}
		})
	}
}

func TestETH80SplitsByObject(t *testing.T) {
	train, test := mustOpen(t, Source{Data: sharedPath(t, "eth80"), Size: Size{32, 32}, TrainPerGroup: 21}).Split(1)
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
			mustOpen(t, Source{Data: path})
		case strings.Contains(name, "hdf5"):
			wantError(t, Source{Data: path}, "'-v7')")
		default:
			wantError(t, Source{Data: path}, " holds ")
		}
	}
}

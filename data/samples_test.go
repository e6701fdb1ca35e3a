package data

import (
	"os"
	"path/filepath"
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

package ingest_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"kronoscope/data"
	"kronoscope/data/internal/builtin"
)

func TestSplitSettings(t *testing.T) {
	s, set := digits(12, cropped), files{}
	for i := range 12 {
		set[fmt.Sprintf("class%d/object%d/%d.png", i/6, i/3%2, i)] = s.png(i)
	}
	path := set.write(t)
	wantSplit(t, mustOpen(t, data.Source{Data: path}), 6, 6) // by whole objects
	wantSplit(t, mustOpen(t, data.Source{Data: path, SplitRules: data.FirstRules}), 10, 2)
	wantSplit(t, mustOpen(t, data.Source{Data: path, TestShare: 0.5}), 6, 6)
	wantSplit(t, mustOpen(t, data.Source{Data: path, TrainPerClass: 2}), 4, 8)
	wantSplit(t, mustOpen(t, data.Source{Data: path, TrainPerGroup: 2}), 8, 4)
	wantSplit(t, mustOpen(t, data.Source{Data: "fashion-sample", TestShare: 0.5}), 5000, 5000)
	wantError(t, data.Source{Data: path, TrainPerClass: 7}, `"class0" has only 6`)
	wantError(t, data.Source{Data: path, TrainPerGroup: 3}, "no image to test on")
	wantError(t, data.Source{Data: path, TrainPerClass: 1, Labels: "none"}, "needs labels")
	wantError(t, data.Source{Data: path, TrainPerClass: 1, TestShare: 0.5}, "only one of")
	wantError(t, data.Source{Data: path, TestShare: math.NaN()}, "--test-share")
	wantError(t, data.Source{Data: path, Range: "5"}, "--range")
}

// cache makes a cache folder that holds the files.
func cache(t *testing.T, content files) {
	home := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, home)
	}
	root, _ := os.UserCacheDir()
	if err := os.CopyFS(filepath.Join(root, "kronoscope"), os.DirFS(content.write(t))); err != nil {
		t.Fatal(err)
	}
}

func TestCachedSetsOpenByNameWithThePapersProtocol(t *testing.T) {
	s := digits(3*41, cropped)
	coil, eth := files{}, files{}
	for i := range 41 {
		coil[fmt.Sprintf("coil-20-proc/obj1__%d.png", i)], coil[fmt.Sprintf("coil-20-proc/obj2__%d.png", i)] = s.png(i), s.png(41+i)
		for k, object := range []string{"apple1", "apple2", "car1"} {
			eth[fmt.Sprintf("eth80-cropped256/%s/%[1]s-%d.png", object, i)] = s.png(41*k + i)
			eth[fmt.Sprintf("eth80-cropped256/%s/maps/%[1]s-%d-map.png", object, i)] = s.png(i)
		}
	}
	cache(t, files{
		"coil20/coil-20-proc.zip": coil.zip(), "eth80/eth80-cropped256.tgz": gzipped(eth.tar()),
		"kmnist/" + builtin.TrainImages: gzipped(s.idxImages()), "kmnist/" + builtin.TrainLabels: gzipped(s.idxLabels()),
		"kmnist/" + builtin.TestImages: gzipped(s.only(0).idxImages()), "kmnist/" + builtin.TestLabels: gzipped(s.only(0).idxLabels()),
	})
	wantSplit(t, mustOpen(t, data.Source{Data: "COIL-20"}), 2*36, 2*5)
	d := mustOpen(t, data.Source{Data: "eth-80"})
	wantSplit(t, d, 3*21, 3*20)
	if sizeOf(d.All) != (data.Size{Rows: 32, Cols: 32}) || len(d.All.Classes) != 2 || d.Source.Data != "eth80" {
		t.Errorf("got %v images in %q from %+v", sizeOf(d.All), d.All.Classes, d.Source)
	}
	d = mustOpen(t, data.Source{Data: "kmnist"})
	wantSplit(t, d, 3*41, 1)
	if d.All.Classes[d.All.Label(0)] != "ya" {
		t.Errorf("label 7 is %q", d.All.Classes[d.All.Label(0)])
	}
	wantError(t, data.Source{Data: "fashion-mnist"}, "kronoscope fetch fashion-mnist")
	for _, entry := range data.Catalogue() {
		if entry.Cached != (!entry.Embedded && entry.Name != "fashion-mnist") {
			t.Errorf("%+v", entry)
		}
	}
}

package ingest_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/data/internal/format/npy"
)

func TestEveryArrangementOfArraysReadsAlike(t *testing.T) {
	paths, _ := filepath.Glob("testdata/labelled/*")
	if len(paths) < 19 {
		t.Fatalf("only %d fixtures", len(paths))
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			src := data.Source{Data: path}
			if strings.Contains(path, "planar") {
				src.Shape = cropped // planes are told unaided only where they are square
			}
			digits(12, cropped).check(t, mustOpen(t, src).All, 0)
		})
	}
}

func TestArraysKeepTheirOwnSplit(t *testing.T) {
	wantSplit(t, mustOpen(t, data.Source{Data: "testdata/labelled/keras.npz"}), 8, 4)
	wantSplit(t, mustOpen(t, data.Source{Data: "testdata/labelled/split-struct.mat"}), 11, 1)
}

func TestClassesComeFromTheArrangement(t *testing.T) {
	for name, want := range map[string]sample{
		"class-rows":      digits(12, cropped).with(strings.Split("zzzzaaaammmm", "")...),
		"class-cells":     digits(12, cropped).with(strings.Split("111112222222", "")...),
		"class-slices":    digits(12, data.Size{Rows: 28, Cols: 28}).with(strings.Split("111111222222", "")...),
		"class-variables": digits(12, cropped).with(strings.Split("000111000111", "")...),
	} {
		t.Run(name, func(t *testing.T) {
			src := data.Source{Data: "testdata/arrays/" + name + ".mat"}
			want.check(t, mustOpen(t, src).All, 0)
		})
	}
}

func TestDigitsAreTurnedUprightAndTransposeTurnsThemBack(t *testing.T) {
	src, want := data.Source{Data: "testdata/arrays/sideways-digits.mat"}, digits(12, data.Size{Rows: 28, Cols: 28})
	want.check(t, mustOpen(t, src).All, 0)
	src.Transpose = true
	want.transposed().check(t, mustOpen(t, src).All, 0)
}

func TestSeveralArraysAreSettledByName(t *testing.T) {
	src := data.Source{Data: "testdata/arrays/two-sets.npz"}
	src.Variable = wantAmbiguous(t, src, "variable")[0]
	digits(12, cropped).with().check(t, mustOpen(t, src).All, 0)

	src = data.Source{Data: "testdata/arrays/two-labels.npz"}
	src.Labels = wantAmbiguous(t, src, "labels")[1]
	digits(12, cropped).check(t, mustOpen(t, src).All, 0)
}

func TestArraysOfObjectsAreReadAsPickles(t *testing.T) {
	for _, name := range []string{"pickled-labels.npz", "object-pairs.npy.gz", "dictionary.npy.gz", "dictionary.npz"} {
		digits(12, cropped).check(t, mustOpen(t, data.Source{Data: "testdata/arrays/" + name}).All, 0)
	}
}

func TestUnusableArraysAreExplained(t *testing.T) {
	wantError(t, data.Source{Data: "testdata/arrays/no-images.mat"}, "only title (1 text), z (1x2 complex numbers), a (3x3 numbers)")
	wantError(t, data.Source{Data: "testdata/arrays/short-labels.npz"}, "y (11 numbers) do not match")
	wantError(t, data.Source{Data: "testdata/arrays/dated-labels.npz"}, `pickled objects: the pickle needs Python's "datetime.date"`)
	wantError(t, data.Source{Data: "testdata/labelled/keras.npz", Variable: "z"}, "x_train (8x24x20 numbers)")
	wantError(t, data.Source{Data: "testdata/labelled/keras.npz", Shape: data.Size{Rows: 20, Cols: 24}}, "--size")
	wantError(t, data.Source{Data: saved(t, strings.Repeat(" ", 124)+"\x00\x02IM")}, "the HDF5 file is damaged")
	digits(12, cropped).with().check(t, mustOpen(t, data.Source{Data: "testdata/arrays/short-labels.npz", Labels: "none"}).All, 0)
}

func TestAnImageOfNaNsIsNamedAndLeftOut(t *testing.T) {
	d := mustOpen(t, data.Source{Data: "testdata/arrays/nan.npz"})
	digits(12, cropped).only(0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11).check(t, d.All, 0)
	wantWarnings(t, d, "image 5 of x is left out")
}

func TestIDXFindsItsLabelsAndTestPart(t *testing.T) {
	all := digits(30, cropped)
	train, test := all.only(upTo(25)...), all.only(25, 26, 27, 28, 29)
	set := files{
		"train-images-idx3-ubyte.gz": gzipped(train.idxImages()), "train-images-idx3-ubyte": train.idxImages(),
		"train-labels.idx1-ubyte": train.idxLabels(),
		"t10k-images-idx3-ubyte":  test.idxImages(), "t10k-labels-idx1-ubyte.gz": gzipped(test.idxLabels()),
		"README": "Digits, 1998.",
	}
	folder := set.write(t)
	for _, path := range []string{folder, filepath.Join(folder, "train-images-idx3-ubyte.gz"), saved(t, set.zip()), saved(t,
		gzipped(set.tar()))} {
		d := mustOpen(t, data.Source{Data: path})
		all.check(t, d.All, 0)
		wantSplit(t, d, 25, 5)
	}
	test.check(t, mustOpen(t, data.Source{Data: filepath.Join(folder, "t10k-images-idx3-ubyte")}).All, 0)

	set["train-labels.idx1-ubyte"] = test.idxLabels()
	wantError(t, data.Source{Data: set.write(t)}, "the 5 labels in train-labels.idx1-ubyte do not match")
}

func TestLabelsBesideAnNPYFile(t *testing.T) {
	want := digits(12, cropped)
	images := string(npy.Header("|u1", 12, 24, 20)) + string(slices.Concat(want.images...))
	for name, labels := range map[string]string{
		"y.npy":      string(npy.Strings(want.labels)),
		"labels.txt": want.lines("{label}\r\n", "", plain),
		"labels.csv": "id,label\n" + want.lines("{i},{label}.0\n", "", plain),
		"y.csv":      want.lines("{hot}\n", ",", plain),
	} {
		folder := files{"X.npy": images, name: labels}.write(t)
		want.check(t, mustOpen(t, data.Source{Data: filepath.Join(folder, "X.npy")}).All, 0)
		want.check(t, mustOpen(t, data.Source{Data: saved(t, images), Labels: filepath.Join(folder, name)}).All, 0)
	}
}

func TestAnExportOpensAsTheSameData(t *testing.T) {
	want := digits(12, cropped).with(strings.Split("é,=1+1,<b>,é,é,é,é,é,é,é,é,é", ",")...)
	var file bytes.Buffer
	if err := mustOpen(t, data.Source{Data: saved(t, want.csv())}).All.WriteNPZ(&file); err != nil {
		t.Fatal(err)
	}
	want.check(t, mustOpen(t, data.Source{Data: saved(t, file.String())}).All, 0)
}

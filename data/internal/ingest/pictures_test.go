package ingest_test

import (
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
)

func TestEveryImageFormatShowsTheSamePicture(t *testing.T) {
	paths, _ := filepath.Glob("testdata/pictures/*")
	if len(paths) < 18 {
		t.Fatalf("only %d fixtures", len(paths))
	}
	want := digits(1, cropped).with()
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			levels := 0.0
			if strings.HasSuffix(path, ".jpg") {
				levels = 3
			}
			d := mustOpen(t, data.Source{Data: saved(t, fixture(t, "pictures/"+filepath.Base(path)))})
			want.check(t, d.All, levels)
			wantWarnings(t, d, "only one image")
		})
	}
}

func TestResizingMatchesPillow(t *testing.T) {
	img, err := data.ReadImage("testdata/bicubic-9x7.png")
	if err != nil {
		t.Fatal(err)
	}
	want := sample{size: data.Size{Rows: 9, Cols: 7}, images: make([][]uint8, 1)}
	for j := range 63 {
		want.images[0] = append(want.images[0], color.GrayModel.Convert(img.At(j%7, j/7)).(color.Gray).Y)
	}
	want.check(t, mustOpen(t, data.Source{Data: "testdata/pictures/grey.png", Size: want.size}).All, 0)
	want.transposed().check(t,
		mustOpen(t, data.Source{Data: "testdata/pictures/grey.png", Size: data.Size{Rows: 7, Cols: 9}, Transpose: true}).All, 0)
}

func TestClassesComeFromFoldersOrNames(t *testing.T) {
	s := digits(4, cropped)
	for _, c := range []struct{ paths, labels string }{
		{"s2/1.png s2/10.png s10/1.png s10/2.png", "s2 s2 s10 s10"},
		{"wrap/set/a/1 wrap/set/a/2 wrap/set/b/1 wrap/set/b/2", "a a b b"},
		{"a/x/1.png a/y/1.png b/x/1.png b/y/1.png", "a a b b"},
		{"obj2__9.png obj2__10.png obj10__0.png obj10__1.png", "obj2 obj2 obj10 obj10"},
		{"big_cat.1.jpg big_cat.2.jpg dog.1.jpg dog.2.jpg", "big_cat big_cat dog dog"},
		{"subject01.happy subject01.sad subject02.happy subject02.sad", "subject01 subject01 subject02 subject02"},
		{"id_1_label_3.png id_2_label_5.png id_3_label_3.png id_4_label_5.png", "3 5 3 5"},
		{"0_frog.png 1_truck.png 2_truck.png 3_frog.png", "frog truck truck frog"},
		{"0_img.png 1_img.png 2_img.png 3_img.png", ""},
		{"img_1.png img_2.png img_3.png img_4.png", ""},
		{"bus/1.png bus/2.png train/1.png train/2.png", "bus bus train train"},
		{"train/bus/1.png train/train/1.png test/bus/1.png test/train/1.png", "bus train bus train"},
		{"seg_train/seg_train/a/1 seg_train/seg_train/b/1 seg_test/seg_test/a/1 seg_test/seg_test/b/1", "a b a b"},
		{"eth/apple1/1.png eth/apple2/1.png eth/car1/1.png eth/car2/1.png", "apple apple car car"},
	} {
		t.Run(c.paths, func(t *testing.T) {
			set := files{"README": "Four digits", "__MACOSX/._1.png": "\x00\x05", ".DS_Store": "\x00"}
			for i, path := range strings.Fields(c.paths) {
				set[path] = s.png(i)
			}
			for _, path := range []string{set.write(t), saved(t, set.zip()), saved(t, gzipped(set.tar()))} {
				d := mustOpen(t, data.Source{Data: path})
				s.with(strings.Fields(c.labels)...).check(t, d.All, 0)
				wantWarnings(t, d)
				if strings.Contains(c.paths, "test/") {
					wantSplit(t, d, 2, 2)
				}
			}
		})
	}
}

func TestClassesSortNaturally(t *testing.T) {
	s := digits(3, data.Size{Rows: 28, Cols: 28})
	for _, want := range [][]string{{"s1", "s2", "s10"}, {"-1", "2", "10"}} {
		if got := mustOpen(t, data.Source{Data: saved(t, s.with(want[2], want[0], want[1]).csv())}).All.Classes; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestATableLabelsImageFiles(t *testing.T) {
	s := digits(3, cropped).with("cat", "dog", "cat")
	set := files{"images/a.png": s.png(0), "images/b.png": s.png(1), "images/c.png": s.png(2), "images/d.png": s.png(0)}
	set["labels.csv"] = "id,label\nc,cat\nb,dog\na,cat\n"
	d := mustOpen(t, data.Source{Data: set.write(t)})
	s.check(t, d.All.Labelled(), 0)
	if d.All.Len() != 4 || d.All.Label(3) != data.NoLabel {
		t.Errorf("d.png is not kept without a label: there are %d images", d.All.Len())
	}
}

func TestUnusableImageFilesAreNamed(t *testing.T) {
	s := digits(4, cropped).with("a", "a", "b", "b")
	root := files{
		"a/1.png": s.png(0), "a/2.png": s.png(1), "b/1.png": s.png(2), "b/2.png": s.png(3),
		"a/maps/1-map.png": s.png(0), "b/cut.png": s.png(0)[:80], "b/empty.jpg": "", "cover.png": s.png(0),
	}.write(t)
	_ = os.Symlink(root, filepath.Join(root, "a", "loop")) // not every system allows it
	d := mustOpen(t, data.Source{Data: root})
	s.check(t, d.All, 0)
	wantWarnings(t, d, "b/empty.jpg", "cover.png", "b/cut.png")
}

func TestMixedAndLargeImagesGetOneWorkingSize(t *testing.T) {
	pgm := func(rows, cols int) string {
		return fmt.Sprintf("P5 %d %d 255\n", cols, rows) + strings.Repeat("\x80", rows*cols)
	}
	d := mustOpen(t, data.Source{Data: files{"1": pgm(112, 92), "2": pgm(112, 92), "3": pgm(10, 300)}.write(t)})
	sample{size: data.Size{Rows: 56, Cols: 46}, images: slices.Repeat([][]uint8{slices.Repeat([]uint8{128}, 56*46)}, 3)}.check(t, d.All, 0)
}

func TestOneFolderIsOneClass(t *testing.T) {
	s := digits(2, cropped)
	wantWarnings(t, mustOpen(t, data.Source{Data: files{"cats/1.png": s.png(0), "cats/2.png": s.png(1)}.write(t)}),
		`only one class, "cats"`)
}

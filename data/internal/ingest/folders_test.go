package ingest_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
)

func TestCodecsKeepTheirLevels(t *testing.T) {
	s := digits(1, cropped).with()
	s.check(t, mustOpen(t, data.Source{Data: "testdata/cases/turned-16-bit.tif", Range: "0..4080"}).All, 0)
	for j, v := range s.images[0] {
		s.images[0][j] = v >> 7 * 255
	}
	s.check(t, mustOpen(t, inCases("group4.tif")).All, 0)
	s.images[0] = mustOpen(t, inCases("lossy-by-pillow.png")).All.Bytes(0)
	s.check(t, mustOpen(t, inCases("lossy.webp")).All, 1)
	wantError(t, inCases("float.tif"), "save it with 8 or 16 bits")
}

func TestEachTIFFStackIsAClass(t *testing.T) {
	stack := fixture(t, "cases/stack.tif")
	d := mustOpen(t, data.Source{Data: files{"cells.tif": stack, "dust.tif": stack}.write(t)})
	digits(3, cropped).only(0, 1, 2, 0, 1, 2).with("cells", "cells", "cells", "dust", "dust", "dust").check(t, d.All, 0)
	wantWarnings(t, d)
}

func TestASheetIsCutIntoTiles(t *testing.T) {
	s := digits(12, cropped)
	sheet := sample{size: data.Size{Rows: 3 * 24, Cols: 4 * 20}, images: make([][]uint8, 1)}
	for j := range area(sheet.size) {
		row, col := j/80, j%80
		sheet.images[0] = append(sheet.images[0], s.images[row/24*4+col/20][row%24*20+col%20])
	}
	src := data.Source{Data: saved(t, sheet.png(0)), Tiles: cropped}
	s.with().check(t, mustOpen(t, src).All, 0)
	src.Labels = saved(t, strings.Join(s.labels, "\n"))
	s.check(t, mustOpen(t, src).All, 0)
	src.Tiles = square
	wantError(t, src, "--tiles 28x28 does not divide")
}

func TestTablesOfEveryKindLabelImageFiles(t *testing.T) {
	s := digits(20, cropped)
	rows := func(pattern string) string { return s.lines(pattern+"\n", ",", plain) }
	nameLast := "Width,Height,ClassId,Path\n" + rows("20,24,{label},Train/p{i}.png")
	for _, c := range []struct {
		file, content, labels string
		want                  sample
	}{
		{"_classes.csv", "filename, " + headings("digit%d", ", ", 10) + "\n" + rows("p{i}.png,{hot}"), "", s.renamed("digit%s")},
		{"labels.csv", nameLast, "", s},
		{"labels.csv", nameLast, "ClassId", s},
		{"labels.csv", "Our digits\n\nfile;ink;kind\n" + rows("p{i};1;{label}"), "kind", s},
		{"metadata.jsonl", "// digits\n" + rows(`{"file_name": "p{i}.png", "label": {label}}`), "", s},
		{"sizes.csv", "file,width,height\n" + rows("p{i}.png,20,24"), "", s.with()},
	} {
		set := files{c.file: c.content}
		for i := range s.images {
			set[fmt.Sprintf("p%d.png", i)] = s.png(i)
		}
		c.want.check(t, mustOpen(t, data.Source{Data: set.write(t), Labels: c.labels}).All, 0)
	}
}

func TestAnUnlabelledTestFolderIsNoClass(t *testing.T) {
	s := digits(6, cropped).with("a", "a", "b", "b", "b", "a")
	for _, c := range []struct {
		paths string
		kept  int
	}{
		{"train/a/images/1.png train/a/images/2.png train/b/images/3.png train/b/images/4.png " +
			"val/images/val_0.png val/images/val_1.png test/images/0.png", 6},
		{"train/a/1.png train/a/2.png train/b/3.png train/b/4.png valid/b/5.png test/0.png", 5},
		{"train/a/1.png train/a/2.png train/b/3.png train/b/4.png test/unknown/5.png", 4},
	} {
		set := files{
			"val/val_annotations.txt": "val_0.png\tb\t0\t0\t9\t9\nval_1.png\ta\t0\t0\t9\t9\n",
			"train/a/a_boxes.txt":     "1.png\t0\t0\t9\t9\n2.png\t0\t0\t9\t9\n",
		}
		for i, path := range strings.Fields(c.paths) {
			set[path] = s.png(i % 6)
		}
		d := mustOpen(t, data.Source{Data: set.write(t)})
		s.only(upTo(c.kept)...).check(t, d.All, 0)
		wantWarnings(t, d, "test images have no labels")
		if c.kept > 4 {
			wantSplit(t, d, 4, c.kept-4)
		}
	}
}

func TestNamesInZipsFromOtherCodePages(t *testing.T) {
	s := digits(4, cropped)
	zipped := func(stored, unicode []string) data.Source {
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		for i := range s.images {
			header := &zip.FileHeader{Name: fmt.Sprintf("%s/%d.png", stored[i/2], i), NonUTF8: true}
			if unicode != nil {
				field := fmt.Appendf(binary.LittleEndian.AppendUint32([]byte{1}, crc32.ChecksumIEEE([]byte(header.Name))), "%s/%d.png",
					unicode[i/2], i)
				header.Extra = append([]byte{0x75, 0x70, byte(len(field)), 0}, field...)
			}
			member, _ := archive.CreateHeader(header)
			_, _ = member.Write([]byte(s.png(i)))
		}
		_ = archive.Close()
		return data.Source{Data: saved(t, file.String())}
	}
	d := mustOpen(t, zipped([]string{"\xc3\xa8\xff", "\xb9\xb7"}, []string{"猫", "狗"}))
	wantWarnings(t, d)
	if !slices.Equal(d.All.Classes, []string{"狗", "猫"}) {
		t.Errorf("the classes are %q", d.All.Classes)
	}
	d = mustOpen(t, zipped([]string{"\x95\\\x8f\xee", "\x95\\\x8e\x86"}, nil)) // Shift JIS, alike up to the backslash
	wantWarnings(t, d, "not in UTF-8")
	if len(d.All.Classes) != 2 {
		t.Errorf("the classes are %q", d.All.Classes)
	}
}

// BenchmarkOpenPhotographs reads 16 JPEG files of 6 megapixels.
func BenchmarkOpenPhotographs(b *testing.B) {
	photo := image.NewYCbCr(image.Rect(0, 0, 3000, 2000), image.YCbCrSubsampleRatio420)
	random := rand.New(rand.NewPCG(1, 1))
	for _, plane := range [][]uint8{photo.Y, photo.Cb, photo.Cr} {
		for i := range plane {
			plane[i] = uint8(90 + i%1500/20 + random.IntN(8))
		}
	}
	var file bytes.Buffer
	if err := jpeg.Encode(&file, photo, &jpeg.Options{Quality: 90}); err != nil {
		b.Fatal(err)
	}
	set := files{}
	for i := range 16 {
		set[fmt.Sprintf("%d.jpg", i)] = file.String()
	}
	path := set.write(b)
	b.Run("kronoscope", func(b *testing.B) {
		for b.Loop() {
			mustOpen(b, data.Source{Data: path})
		}
	})
	b.Run("pillow", func(b *testing.B) { timePillow(b, path) })
}

// timePillow reports the time that Pillow takes, without Python's start, if $PYTHON has it.
func timePillow(b *testing.B, folder string) {
	const script = `
import glob, sys, time
from PIL import Image
start = time.perf_counter_ns()
for name in glob.glob(sys.argv[1] + "/*"):
    Image.open(name).convert("L").resize((78, 52), Image.BICUBIC)
print(time.perf_counter_ns() - start)`
	var total, once float64
	for b.Loop() {
		out, err := exec.CommandContext(b.Context(), cmp.Or(os.Getenv("PYTHON"), "python3"), "-c", script, folder).Output()
		if err != nil {
			b.Skip("PYTHON names no Python with Pillow:", err)
		}
		if _, err := fmt.Sscan(string(out), &once); err != nil {
			b.Fatal(err)
		}
		total += once
	}
	b.ReportMetric(total/float64(b.N), "ns/op")
}

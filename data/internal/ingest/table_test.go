package ingest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kronoscope/data"
)

func headings(pattern, separator string, count int) string {
	fields := make([]string, count)
	for i := range fields {
		fields[i] = fmt.Sprintf(pattern, i)
	}
	return strings.Join(fields, separator)
}

func TestATableReadsAlikeHoweverItIsSaved(t *testing.T) {
	for _, size := range []data.Size{{Rows: 28, Cols: 28}, cropped} {
		want, n := digits(30, size), area(size)
		header := "label," + headings("pixel%d", ",", n) + "\n"
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(header + want.csv())
		fraction := func(v uint8) string { return strings.Replace(fmt.Sprintf("%.7f", float64(v)/255), ".", ",", 1) }
		for name, text := range map[string]string{
			"label first":    want.csv(),
			"label last":     want.lines("{pixels},{label}\n", ",", plain),
			"CR":             strings.ReplaceAll(header+want.csv(), "\n", "\r"),
			"BOM and blanks": "\ufeff" + strings.ReplaceAll(header+want.csv(), "\n", "\r\n,,,\r\n\r\n"),
			"UTF-16":         utf16,
			"title":          "Digits, 2024,,,\n\nsep=,\n" + header + want.csv(),
			"units":          header + strings.Repeat(",-", strings.Count(header, ",")) + "\n" + want.csv(),
			"joined files":   header + want.only(upTo(20)...).csv() + header + want.only(upTo(30)[20:]...).csv(),
			"index":          want.lines("{i},{label},{pixels}\n", ",", plain),
			"pandas":         "," + headings("%d", ",", n+1) + "\n" + want.lines("{i},{pixels},{label}\n", ",", plain),
			"named in between": "id," + headings("p%d", ",", n) + ",Target,file\n" +
				want.lines("{i},{pixels},{label},{i}.png\n", ",", plain),
			"R":             headings(`"V%d"`, " ", n+1) + "\n" + want.lines(`"{i}" "{label}" {pixels}`+"\n", " ", plain),
			"tabs":          want.lines("{label}\t{pixels}\t\n", "\t", plain),
			"padded":        want.lines("  {label}   {pixels} \n", "   ", plain),
			"decimal comma": want.lines("{label};{pixels}\n", ";", fraction),
			"quoted comma":  want.lines(`"{label}","{pixels}"`+"\n", `","`, fraction),
			"plus or minus 1": want.lines("{label} {pixels}\n",
				" ", func(v uint8) string { return fmt.Sprintf("%.8e", float64(v)/127.5-1) }),
			"16 bits":       want.lines("{label}|{pixels}\n", "|", func(v uint8) string { return fmt.Sprint(257 * int(v)) }),
			"one-hot last":  want.lines("{pixels} {hot}\n", " ", plain),
			"one-hot first": want.lines("{hot},{pixels}\n", ",", plain),
			"dummies": headings("p%d", ",", n) + "," + headings("digit_%d", ",", 10) + "\n" +
				want.lines("{pixels},{hot}\n", ",", plain),
			"pixels in one": "emotion,pixels,Usage\n" + want.lines(`{label},"{pixels}",Training`+"\n", " ", plain),
			"gzip":          gzipped(want.csv()),
			"zip":           files{"set/digits.csv": want.csv(), "set/README.md": "# Digits", "__MACOSX/set/._digits.csv": "\x00"}.zip(),
		} {
			t.Run(size.String()+" "+name, func(t *testing.T) {
				d := mustOpen(t, data.Source{Data: saved(t, text)})
				want.check(t, d.All, 0)
				wantWarnings(t, d)
			})
		}
	}
}

func TestLabelsInWordsOrAbsent(t *testing.T) {
	s := digits(4, data.Size{Rows: 28, Cols: 28}).with("Ankle boot", `a, "b"`, "Größe 2", "Ankle boot")
	quoted := s.with(`Ankle boot`, `"a, ""b"""`, "Gr\xf6\xdfe 2", " Ankle\u00a0boot ")
	s.check(t, mustOpen(t, data.Source{Data: saved(t, quoted.csv())}).All, 0)
	s.with().check(t, mustOpen(t, data.Source{Data: saved(t, s.lines("{pixels}\n", ",", plain))}).All, 0)
	s.with().check(t, mustOpen(t, data.Source{Data: saved(t, quoted.csv()), Labels: "none"}).All, 0)
	wantWarnings(t, mustOpen(t, data.Source{Data: saved(t, s.with("cat", "cat", "Cat", "dog").csv())}), `"Cat" and "cat"`)
}

func TestPixelColumnsFollowTheirHeadings(t *testing.T) {
	text := "p0,p2,p1,p3,p4,p5,p6,p7,p8\n0,2,1,3,4,5,6,7,255\n"
	sample{size: data.Size{Rows: 3, Cols: 3}, images: [][]uint8{{0, 1, 2, 3, 4, 5, 6, 7, 255}}}.check(t,
		mustOpen(t, data.Source{Data: saved(t, text)}).All, 0)
}

func TestBadRowsAreNamed(t *testing.T) {
	s := digits(12, data.Size{Rows: 28, Cols: 28})
	rows := strings.SplitAfter(s.csv(), "\n")
	rows[0] = rows[0][:900] + "\n"
	rows[3] = strings.Replace(rows[3], ",0,", ",NaN,", 1)
	rows[5] = rows[5][1:]
	rows[11] = rows[11][:100]
	d := mustOpen(t, data.Source{Data: saved(t, strings.Join(rows, ""))})
	s.only(1, 2, 4, 6, 7, 8, 9, 10).check(t, d.All.Labelled(), 0)
	if d.All.Len() != 9 || d.All.Label(3) != data.NoLabel {
		t.Errorf("line 6 is not kept without a label: there are %d images", d.All.Len())
	}
	wantWarnings(t, d, "line 1 of",
		"line 12 of", `line 4 of file is left out: column 2 holds "NaN"`)
}

func TestAmbiguousTablesNameTheirSetting(t *testing.T) {
	// Either end could be the label.
	src := data.Source{Data: saved(t, "1,5,5,5,5,5,5,5,5,1\n2,5,5,5,5,5,5,5,5,2\n")}
	src.Labels = wantAmbiguous(t, src, "labels")[0]
	if d := mustOpen(t, src); !slices.Equal(d.All.Classes, []string{"1", "2"}) || sizeOf(d.All) != (data.Size{Rows: 3, Cols: 3}) {
		t.Errorf("got %v images in %q", sizeOf(d.All), d.All.Classes)
	}

	src = data.Source{Data: saved(t, strings.Repeat("200"+strings.Repeat(",200", 19)+"\n", 3))}
	if choices := wantAmbiguous(t, src, "shape"); !slices.Contains(choices, "5x4") {
		t.Errorf("offered %q", choices)
	}
	src.Shape = data.Size{Rows: 5, Cols: 4}
	wantWarnings(t, mustOpen(t, src), "constant")
	src.Shape = data.Size{Rows: 5, Cols: 5}
	wantError(t, src, "--shape 5x5 needs 25 values")

	s := digits(20, data.Size{Rows: 28, Cols: 28})
	src = data.Source{Data: saved(t, strings.Replace(s.csv(), ",0,", ",99999,", 1))}
	src.Range = wantAmbiguous(t, src, "range")[0]
	s.images[0][0] = 255
	d := mustOpen(t, src)
	s.check(t, d.All, 0)
	wantWarnings(t, d, "clipped")
}

func TestTwoColumnsOfLabelsAreSettledByNamingOne(t *testing.T) {
	want := digits(20, data.Size{Rows: 28, Cols: 28})
	src := data.Source{Data: saved(t, want.lines("{label},3,{pixels}\n", ",", plain))}
	src.Labels = wantAmbiguous(t, src, "labels")[0]
	want.check(t, mustOpen(t, src).All, 0)
}

func TestATestFileKeepsItsOwnOrderOfPixels(t *testing.T) {
	want := digits(12, cropped)
	d := mustOpen(t, data.Source{Data: "testdata/labelled/fea-gnd.mat", Test: saved(t, want.csv())})
	_, test := d.Split(1)
	want.check(t, test, 0)
}

func TestShapeAloneUndoesColumnMajorOrder(t *testing.T) {
	want := digits(20, cropped)
	path := saved(t, want.transposed().csv())
	want.check(t, mustOpen(t, data.Source{Data: path, Shape: cropped}).All, 0)
	want.check(t, mustOpen(t, data.Source{Data: path, Transpose: true}).All, 0)
}

func TestASeparateTestFile(t *testing.T) {
	all := digits(30, data.Size{Rows: 28, Cols: 28})
	train, test := all.only(upTo(29)...), all.only(29)
	d := mustOpen(t, data.Source{Data: saved(t, train.csv()), Test: saved(t, test.csv())})
	all.check(t, d.All, 0)
	wantSplit(t, d, 29, 1)

	pictures := files{"1/a.png": test.png(0), "2/b.png": all.png(1)}.write(t)
	all.only(append(upTo(30), 1)...).check(t, mustOpen(t, data.Source{Data: saved(t, train.csv()), Test: pictures}).All, 0)

	kaggle := files{"train.csv": train.csv(), "test.csv": test.lines("{pixels}\n",
		",", plain), "sample_submission.csv": "ImageId,Label\n1,0\n"}
	d = mustOpen(t, data.Source{Data: saved(t, kaggle.zip())})
	train.check(t, d.All, 0)
	wantWarnings(t, d, "test images have no labels")
}

func BenchmarkOpenCSVOf60000Rows(b *testing.B) {
	path := saved(b, strings.Repeat(digits(10000, data.Size{Rows: 28, Cols: 28}).csv(), 6))
	b.ReportAllocs()
	for b.Loop() {
		mustOpen(b, data.Source{Data: path})
	}
}

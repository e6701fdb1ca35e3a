package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
)

func (s sample) npyLabels() string {
	labels := make([]byte, len(s.labels))
	for i, label := range s.labels {
		labels[i] = label[0] - '0'
	}
	return npyOf(labels, len(labels))
}

func TestLabelsMayLieBesideAFileOfAnyFormat(t *testing.T) {
	s := digits(20, cropped)
	train, test := s.span(0, 14), s.span(14, 20)
	images := func(s sample) string { return s.npy(cropped.Rows, cropped.Cols) }
	lone := func(content string) string { return files{"arr_0.npy": content}.zip() }
	for name, set := range map[string]files{
		"archives": {
			"k-train-imgs.npz": lone(images(train)), "k-train-labels.npz": lone(train.npyLabels()),
			"k-test-imgs.npz": lone(images(test)), "k-test-labels.npz": lone(test.npyLabels()),
		},
		"parts within": {
			"data.npz":   files{"train.npy": images(train), "test.npy": images(test)}.zip(),
			"labels.npz": files{"train.npy": train.npyLabels(), "test.npy": test.npyLabels()}.zip(),
		},
		"sizes in names": {"csvImages 20x480.npz": lone(images(s)), "csvLabel 20x1.csv": strings.Join(s.labels, "\n")},
		"two formats":    {"images.bundle": lone(images(s)), "labels.txt": strings.Join(s.labels, "\n")},
		"oblong tables":  {"X.csv": s.lines("{pixels}\n", ",", plain), "y.csv": strings.Join(s.labels, "\n")},
	} {
		t.Run(name, func(t *testing.T) { s.check(t, mustOpen(t, data.Source{Data: set.write(t)}).All, 0) })
	}
	for _, other := range []files{{"labels.npy": train.npyLabels()}, {"shoes_labels.npy": s.npyLabels()}} {
		other["images.npz"] = lone(images(s))
		s.with().check(t, mustOpen(t, data.Source{Data: other.write(t)}).All, 0)
	}
}

func TestALoneImageMayHaveItsLabelWithIt(t *testing.T) {
	s, fileEach, groupEach := digits(12, cropped), files{}, files{}
	for i := range 12 {
		image, label := npyOf(s.images[i], cropped.Rows, cropped.Cols), s.only(i).npyLabels()
		fileEach[strconv.Itoa(i)+".npz"] = files{"image.npy": image, "label.npy": label}.zip()
		groupEach[fmt.Sprintf("%02d/image.npy", i)], groupEach[fmt.Sprintf("%02d/label.npy", i)] = image, label
	}
	s.check(t, mustOpen(t, data.Source{Data: fileEach.write(t)}).All, 0)
	s.check(t, mustOpen(t, data.Source{Data: saved(t, groupEach.zip())}).All, 0)

	random, spins := rand.New(rand.NewPCG(1, 2)), make([]byte, 300*10)
	for i := range spins {
		spins[i] = byte(random.IntN(2))
	}
	chains := files{"X.npy": npyOf(spins, 300, 10), "label.npy": npyOf([]byte{2})}
	if d := mustOpen(t, data.Source{Data: saved(t, chains.zip())}); d.All.Len() != 300 {
		t.Errorf("300 chains with one label became %d images", d.All.Len())
	}
}

func TestTablesOfNamesGiveTheParts(t *testing.T) {
	s := digits(12, cropped)
	lines := func(from, to int, format string) (text string) {
		for i := from; i < to; i++ {
			text += strings.NewReplacer("{i}", strconv.Itoa(i), "{label}", s.labels[i]).Replace(format) + "\n"
		}
		return text
	}
	folder := func(tables files) string {
		for i := range 12 {
			tables[fmt.Sprintf("images/%d.png", i)] = s.png(i)
		}
		return tables.write(t)
	}
	for name, tables := range map[string]files{
		"two lists": {"train.txt": lines(5, 12, "images/{i}.png {label}"), "test.txt": lines(0, 5, "images/{i}.png {label}")},
		"a column":  {"metadata.csv": "file,split,label\n" + lines(0, 5, "{i}.png,test,{label}") + lines(5, 12, "{i}.png,train,{label}")},
	} {
		t.Run(name, func(t *testing.T) {
			path := folder(tables)
			train, test := mustOpen(t, data.Source{Data: path}).Split(1)
			s.span(5, 12).check(t, train, 0)
			s.span(0, 5).check(t, test, 0)
			wantAsFormerly(t, path, s)
		})
	}
	ownNumbers := files{"train.csv": "id,label\n" + lines(0, 12, "{i},{label}"), "test.csv": "id\n" + lines(0, 5, "{i}")}
	wantSplit(t, mustOpen(t, data.Source{Data: folder(ownNumbers)}), 10, 2)
}

func TestAnUnlabelledTrainingVariableIsLeftOut(t *testing.T) {
	s := digits(30, square)
	set := files{"training.npy": s.span(0, 10).npy(784), "test.npy": s.span(10, 20).npy(784), "training_unlabelled.npy": s.span(20, 30).npy(784)}
	d := mustOpen(t, data.Source{Data: saved(t, set.zip())})
	s.span(0, 20).with().check(t, d.All, 0)
	wantWarnings(t, d, "training_unlabelled is left out")
}

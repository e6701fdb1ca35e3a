package data_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
)

// tableOf writes a CSV file of 8×8 images that all differ, whose labels take turns.
func tableOf(t *testing.T, count int, labels ...string) string {
	t.Helper()
	var text strings.Builder
	text.WriteString("label")
	for p := range 64 {
		fmt.Fprintf(&text, ",pixel%d", p)
	}
	for i := range count {
		text.WriteString("\n" + labels[i%len(labels)])
		for p := range 64 {
			fmt.Fprintf(&text, ",%d", (i*(p+1)+p*p)%256)
		}
	}
	path := filepath.Join(t.TempDir(), "images.csv")
	if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func opened(t *testing.T, src data.Source) *data.Dataset {
	t.Helper()
	d, err := data.Open(t.Context(), src, nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestWhatCountsAsNoLabel(t *testing.T) {
	for _, c := range []struct {
		labels, classes         string
		rules, images, labelled int
	}{
		{"0,1,-1", "0,1", 0, 120, 80},
		{"0,1,", "0,1", 0, 120, 80},
		{"0,1,NaN", "0,1", 0, 120, 80},
		{"cat,dog,", "cat,dog", 0, 120, 80},
		{"-1,1", "-1,1", 0, 120, 120},
		{"-1,0", "-1,0", 0, 120, 120},
		{"-2,-1,0,1", "-2,-1,0,1", 0, 120, 120},
		{"0,1,-1", "-1,0,1", data.FirstRules, 120, 120},
		{"0,1,", "0,1", data.FirstRules, 80, 80},
	} {
		all := opened(t, data.Source{Data: tableOf(t, 120, strings.Split(c.labels, ",")...), SplitRules: c.rules}).All
		classes := strings.Join(slices.Sorted(slices.Values(all.Classes)), ",")
		want := strings.Join(slices.Sorted(strings.SplitSeq(c.classes, ",")), ",")
		if classes != want || all.Len() != c.images || all.Labelled().Len() != c.labelled {
			t.Errorf("%+v: classes %s, %d images, %d labelled", c, classes, all.Len(), all.Labelled().Len())
		}
	}
}

func TestOnlyTrainingImagesLackLabels(t *testing.T) {
	path := tableOf(t, 200, "0", "1", "", "")
	for _, src := range []data.Source{{}, {Fold: "2/4"}, {TrainPerClass: 9}, {TestShare: 0.5}, {LabelsPerClass: 3}, {LabelsPerClass: 3, Whiten: true}} {
		src.Data = path
		d := opened(t, src)
		p := d.Parts(4, 0.2)
		if p.Test.Labelled() != p.Test || p.Validation.Labelled() != p.Validation || d.All.Labelled().Len() != 100 {
			t.Errorf("%+v: labels are missing outside the training part", src)
		}
		labelled := p.Train.Labelled().Len()
		if p.Train.Len()+p.Validation.Len()+p.Test.Len() != 200 || src.LabelsPerClass > 0 && labelled != 6 || p.Train.Len()-labelled < 100 {
			t.Errorf("%+v: %d training images, of which %d are labelled", src, p.Train.Len(), labelled)
		}
	}
}

func TestChosenClassesKeepTheirImages(t *testing.T) {
	path := tableOf(t, 120, "a", "b", "c", "")
	whole, some := opened(t, data.Source{Data: path}).All, opened(t, data.Source{Data: path, Classes: "c, a"}).All
	if !slices.Equal(some.Classes, []string{"a", "c"}) || some.Len() != 60 {
		t.Fatalf("%d images of %q", some.Len(), some.Classes)
	}
	for i := range some.Len() {
		if some.Class(i) != whole.Class(2*i) || some.File(i) != whole.File(2*i) || !slices.Equal(some.Bytes(i), whole.Bytes(2*i)) {
			t.Fatalf("image %d is not image %d of the file", i, 2*i)
		}
	}
}

package ingest_test

import (
	"archive/zip"
	"errors"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/data/npz"
)

func TestSettingsThatDoNothingAreListed(t *testing.T) {
	images := mustOpen(t, data.Source{Data: "testdata/labelled/keras.npz"}).All
	var content strings.Builder
	archive := zip.NewWriter(&content)
	for _, part := range []string{"train", "test"} {
		err := npz.WriteRows(archive, part+"_data", []int{images.Len(), images.Rows, images.Cols}, func(i int, image []float32) error {
			images.Image(i, image)
			image[0] = float32(len(part)) / 8 // the parts differ
			return nil
		})
		labels := slices.Repeat([]int64{0, 1}, images.Len()/2)
		if err := errors.Join(err, npz.Write(archive, part+"_labels", []int{len(labels)}, labels)); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	arrays, table, small := saved(t, content.String()), saved(t, digits(12, cropped).csv()), data.Size{Rows: 2, Cols: 2}
	for src, want := range map[data.Source]string{
		{Data: arrays, Variable: "train_data,test_data", Labels: "train_labels,test_labels"}: "",
		{Data: table, Labels: "first"}:           "",
		{Data: "fashion-sample", Labels: "none"}: "",

		{Data: arrays, Variable: "train_data,nonsense,test_data"}:   `no images were read from "nonsense"`,
		{Data: arrays, Variable: "train_data,train_labels"}:         `no images were read from "train_labels"`,
		{Data: arrays, Labels: "train_labels,nonsense,test_labels"}: `there is no array "nonsense"`,
		{Data: arrays, Labels: "last"}:                              "finds no labels",
		{Data: arrays, Tiles: small}:                                "cuts only image files",
		{Data: table, Variable: "X"}:                                "holds no named arrays",
		{Data: "fashion-sample", Labels: "last"}:                    "has its own labels",
		{Data: "fashion-sample", Shape: small}:                      "are not flat",
	} {
		d := mustOpen(t, src)
		switch {
		case want == "" && d.Unused == nil:
		case want == "" || len(d.Unused) != 1 || !strings.Contains(d.Unused[0].Reason, want) ||
			!slices.Contains(d.Warnings, d.Unused[0].Reason):
			t.Errorf("%+v leaves %q unused, want %q", src, d.Unused, want)
		}
	}
}

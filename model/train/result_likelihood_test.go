package train

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"kronoscope/model"
)

func TestKeepingALikelihoodChangesNothingElseInTheFile(t *testing.T) {
	stored, _ := filepath.Glob("testdata/format*.npz")
	if len(stored) < 2 {
		t.Fatal("there are too few stored runs:", stored)
	}
	formatOf := func(content []byte) int {
		archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			t.Fatal(err)
		}
		var rec struct{ Format int }
		text, err := fs.ReadFile(archive, recordName)
		if err := errors.Join(err, json.Unmarshal(text, &rec)); err != nil {
			t.Fatal(err)
		}
		return rec.Format
	}
	for _, original := range stored {
		path := filepath.Join(t.TempDir(), "run.npz")
		before, err := os.ReadFile(original)
		r, err2 := Open(original)
		if err := errors.Join(err, err2, os.WriteFile(path, before, 0o600)); err != nil {
			t.Fatal(err)
		}
		r.Result = &Result{Images: 1, Likelihood: &model.Likelihood{Nats: new(-7.0), Method: "exact"}}
		later := *r
		later.Step++
		err = later.KeepLikelihood(path)
		if after, _ := os.ReadFile(path); err != nil || !bytes.Equal(after, before) {
			t.Errorf("%s took the figure of another model: %v", original, err)
		}
		err = r.KeepLikelihood(path)
		after, err2 := os.ReadFile(path)
		kept, err3 := Open(path)
		if err := errors.Join(err, err2, err3); err != nil {
			t.Fatal(err)
		}
		if *kept.Result.Likelihood.Nats != -7 || !kept.SameModel(r) || kept.Settings != r.Settings || formatOf(after) != formatOf(before) {
			t.Errorf("%s became %+v, in format %d", original, kept, formatOf(after))
		}
	}
}

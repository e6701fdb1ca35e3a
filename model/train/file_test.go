package train

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func throughFile(t *testing.T, r *Run) *Run {
	t.Helper()
	path := filepath.Join(t.TempDir(), "run.npz")
	must(t, r.Save(path))
	again, err := Open(path)
	must(t, err)
	return again
}

func TestARunComesBackWhole(t *testing.T) {
	trainer := begin(t, spots(t), "epochs=3")
	must(t, trainer.Plan(1, "lr", "0.02"))
	r := trainer.Train(t.Context(), nil)
	r.Name = "first try"
	again := throughFile(t, r)
	checkSame(t, "opened", again, r)
	if again.Model, r.Model, r.Planned = nil, nil, nil; !reflect.DeepEqual(again, r) {
		t.Errorf("got  %+v\nwant %+v", again, r)
	}
}

// Every format that a release has written must still open, measure the same and go on.
func TestEveryFormatVersionOpens(t *testing.T) {
	d := spots(t)
	for version := 1; version <= formatVersion; version++ {
		paths, _ := filepath.Glob(filepath.Join("testdata", "format"+formatNumber(float64(version))+"-*.npz"))
		if len(paths) == 0 {
			t.Errorf("testdata has no file of format %d", version)
		}
		for _, path := range paths {
			r, err := Open(path)
			must(t, err)
			parts := r.Settings.Split(d)
			now, err := r.Evaluate(t.Context(), parts.Train, parts.Test, 1)
			must(t, err)
			if *now.Accuracy != *r.Result.Accuracy || now.ReconError != nil && math.Abs(*now.ReconError-*r.Result.ReconError) > 1e-5 {
				t.Errorf("%s no longer measures what it did", path)
			}
			end := opened(t)(Resume(d, r, Options{})).Train(t.Context(), nil)
			if end.Status != Finished || len(r.Changes) != 1 || len(end.Changes) != 2 || len(r.Curve) == 0 {
				t.Errorf("%s ended %s, with changes %v", path, end.Status, end.Changes)
			}
		}
	}
}

// rewritten returns the archive with one member edited, or left out if edit returns nil.
func rewritten(t *testing.T, content []byte, name string, edit func([]byte) []byte) []byte {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	must(t, err)
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, f := range archive.File {
		r, _ := f.Open()
		member, _ := io.ReadAll(r)
		if f.Name == name {
			member = edit(member)
		}
		if member != nil {
			to, _ := w.Create(f.Name)
			_, err = to.Write(member)
			must(t, err)
		}
	}
	must(t, w.Close())
	return out.Bytes()
}

func TestBadFilesAreExplained(t *testing.T) {
	var whole bytes.Buffer
	must(t, begin(t, spots(t), "epochs=1 hidden=4x5").Train(t.Context(), nil).encode(&whole))
	good := whole.Bytes()
	swap := func(member, from, to string) []byte {
		return rewritten(t, good, member, func(b []byte) []byte { return bytes.Replace(b, []byte(from), []byte(to), 1) })
	}
	drop := func([]byte) []byte { return nil }
	flipped := bytes.Clone(good)
	flipped[bytes.Index(good, []byte("\x93NUMPY"))+140] ^= 1

	for want, content := range map[string][]byte{
		"cut short":                 good[:len(good)/2],
		"checksum":                  flipped,
		"not a Kronoscope run file": []byte("label,pixel\n"),
		"has no run.json":           rewritten(t, good, "run.json", drop),
		"array V is missing":        rewritten(t, good, "V.npy", drop),
		"newer Kronoscope":          swap("run.json", `"format":1`, `"step":"of a new type","format":99`),
		"momentum must be":          swap("run.json", `"momentum":0.9`, `"momentum":7`),
		"no place in a run":         swap("run.json", `"train":210`, `"train":0`),
		"should have [4 8]":         swap("U.npy", "(4,8,)", "(8,4,)"),
		"does not match its length": swap("U.npy", "(4,8,)", "(-4,8)"),
		"should hold float32":       swap("U.npy", "<f4", "<i4"),
		"finite":                    rewritten(t, good, "U.npy", func(b []byte) []byte { return append(b[:len(b)-4], 0, 0, 0xc0, 0x7f) }),
	} {
		path := filepath.Join(t.TempDir(), "bad.npz")
		must(t, os.WriteFile(path, content, 0o600))
		_, err := Open(path)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "bad.npz") || errors.As(err, new(*SettingError)) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAFailedSaveLeavesTheOldFile(t *testing.T) {
	path, r := filepath.Join(t.TempDir(), "run.npz"), begin(t, spots(t), "").Snapshot()
	must(t, r.Save(path))
	r.Seconds = math.NaN()
	if r.Save(path) == nil {
		t.Error("NaN was written")
	}
	_, err := Open(path)
	must(t, err)
}

func TestOtherDataIsRefused(t *testing.T) {
	d := spots(t)
	r := *begin(t, d, "").Snapshot()
	r.Data.Fingerprint = "other"
	if _, err := Resume(d, &r, Options{}); err == nil || !strings.Contains(err.Error(), "not the data") {
		t.Errorf("got %v", err)
	}
}

func FuzzDecode(f *testing.F) {
	var seed bytes.Buffer
	must(f, begin(f, spots(f), "hidden=1x2").Snapshot().encode(&seed))
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, content []byte) {
		archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		if r, err := decode(archive, true); err == nil {
			must(t, r.encode(new(bytes.Buffer)))
		}
	})
}

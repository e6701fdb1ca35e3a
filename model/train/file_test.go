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
	"strconv"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model/internal/kernel"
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
	again.Model, r.Model, r.Planned = nil, nil, nil
	if !reflect.DeepEqual(again, r) {
		t.Errorf("got  %+v\nwant %+v", again, r)
	}
}

// Every format that a release has written must still open, measure the same and go on.
func TestEveryFormatVersionOpens(t *testing.T) {
	d := spots(t)
	for version := 1; version <= formatVersion; version++ {
		paths, _ := filepath.Glob(filepath.Join("testdata", "format"+strconv.Itoa(version)+"-*.npz"))
		if len(paths) == 0 {
			t.Errorf("testdata has no file of format %d", version)
		}
		for _, path := range paths {
			r, err := Open(path)
			must(t, err)
			if renamed := r.Start.Preset == PresetFeatures && r.Settings.Preset == PresetFeatures; r.Start.Model == "mvgrbm" && !renamed {
				t.Errorf("%s has the preset %s", path, r.Start.Preset)
			}
			d, err := d.Resplit(r.Data.Source)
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
	must(t, begin(t, spots(t), "epochs=1 hidden=4x5").Train(t.Context(), nil).Encode(&whole))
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
		"newer Kronoscope":          swap("run.json", `"format":3`, `"step":"of a new type","format":99`),
		"momentum must be":          swap("run.json", `"momentum":0.9`, `"momentum":7`),
		"no place in a run":         swap("run.json", `"train":189`, `"train":0`),
		"should have [4 8]":         swap("U.npy", "(4,8,)", "(8,4,)"),
		"does not match its length": swap("U.npy", "(4,8,)", "(-4,8)"),
		"should hold float32":       swap("U.npy", "<f4", "<i4"),
		"give infinities":           rewritten(t, good, "U.npy", func(b []byte) []byte { return append(b[:len(b)-4], 0, 0, 0, 0x7f) }),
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

func TestAFileMayLackASetting(t *testing.T) {
	absent := absentSettings()
	must(t, absent.check())
	trainer := opened(t)(New(spots(t), absent, Options{}))
	var whole bytes.Buffer
	must(t, trainer.Snapshot().Encode(&whole))
	for _, row := range table {
		if row.Get(absent) != row.absent {
			t.Errorf("%s is %q where absent, and its row says %q", row.Name, row.Get(absent), row.absent)
		}
		content := rewritten(t, whole.Bytes(), recordName, func(b []byte) []byte {
			return bytes.ReplaceAll(b, []byte(`"`+row.Name+`":`), []byte(`"unknown":`))
		})
		path := filepath.Join(t.TempDir(), "old.npz")
		must(t, os.WriteFile(path, content, 0o600))
		r, err := Open(path)
		if err != nil || r.Start != absent || r.Settings != absent {
			t.Errorf("without %s it opens as %+v, %v", row.Name, r, err)
		}
	}
}

func TestOldFilesGetAKindOfData(t *testing.T) {
	r, err := OpenRecord(filepath.Join("testdata", "format1-mvgrbm.npz"))
	must(t, err)
	patches, err := OpenRecord(filepath.Join("testdata", "super-resolution-1.npz"))
	must(t, err)
	if r.Data.Kind != data.Images || patches.Data.Kind != data.SuperResolution {
		t.Errorf("the kinds are %q and %q", r.Data.Kind, patches.Data.Kind)
	}
}

func TestARunKnowsItsKernels(t *testing.T) {
	names, d := kernel.Available(), spots(t)
	if len(names) < 2 {
		t.Skip("this processor has one kernel")
	}
	defer kernel.Use(kernel.Name()) //nolint:errcheck // it is in use now
	must(t, kernel.Use(names[1]))
	trainer := begin(t, d, "epochs=2")
	trainer.Step()
	r := throughFile(t, trainer.Snapshot())
	mismatch := func() string { return r.Mismatch(opened(t)(Replay(d, r, Options{})).Train(t.Context(), nil)) }
	if r.Kernel != names[1] || mismatch() != "" {
		t.Errorf("its kernel is %q, with the warning %q", r.Kernel, mismatch())
	}
	must(t, kernel.Use("go"))
	if !strings.Contains(mismatch(), "KRONOSCOPE_KERNEL="+names[1]) {
		t.Errorf("under another kernel the warning is %q", mismatch())
	}
	if got := opened(t)(Resume(d, r, Options{})).Train(t.Context(), nil).Kernel; got != names[1]+"+go" {
		t.Errorf("resumed, its kernel is %q", got)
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
	must(f, begin(f, spots(f), "hidden=1x2").Snapshot().Encode(&seed))
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, content []byte) {
		archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
		if err != nil {
			return
		}
		if r, err := decode(archive, true); err == nil {
			must(t, r.Encode(new(bytes.Buffer)))
		}
	})
}

func TestAStoredPlanMayGiveOneSideOfASize(t *testing.T) {
	trainer := begin(t, spots(t), "epochs=2")
	must(t, trainer.Plan(1, "hidden", "6x6"))
	var whole bytes.Buffer
	must(t, trainer.Snapshot().Encode(&whole))
	content := rewritten(t, whole.Bytes(), recordName, func(b []byte) []byte {
		return bytes.Replace(b, []byte(`"value":"6x6"`), []byte(`"value":"7"`), 1)
	})
	path := filepath.Join(t.TempDir(), "old.npz")
	must(t, os.WriteFile(path, content, 0o600))
	r, err := Open(path)
	must(t, err)
	if got := r.Planned[0].Value; got != "7x7" {
		t.Errorf("it plans a size of %s", got)
	}
}

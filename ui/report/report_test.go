package report

import (
	"encoding/csv"
	"image/png"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kronoscope/data/output"
	"kronoscope/model/runtest"
	"kronoscope/model/study"
)

var tiny = study.Scale{Splits: 2, Shorten: 2000, DigitsPerClass: 10}

// written runs a study, and checks that the files of its report agree with the summary.
func written(t *testing.T, o study.Options, run bool) (*Summary, string) {
	t.Helper()
	t.Setenv("HOME", t.TempDir()) // so that nothing has been fetched
	t.Setenv("XDG_CACHE_HOME", "")
	o.Out = t.TempDir()
	s, err := study.Open(t.Context(), o, nil)
	if err == nil && run {
		err = s.Run(t.Context(), 0, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	summary, err := Write(t.Context(), s, nil)
	if err != nil {
		t.Fatal(err)
	}
	text := read(t, summary.Report)
	for _, path := range summary.Figures {
		_, err := png.DecodeConfig(strings.NewReader(read(t, path)))
		if err != nil || !strings.Contains(text, "("+filepath.Base(path)+")") {
			t.Errorf("%s is not in the report (%v)", path, err)
		}
	}
	records, err := csv.NewReader(strings.NewReader(read(t, summary.CSV))).ReadAll()
	if err != nil || len(records) != 1+len(summary.Rows) {
		t.Fatalf("%d lines of CSV for %d rows (%v)", len(records), len(summary.Rows), err)
	}
	for i, r := range summary.Rows {
		if hasMean := records[i+1][slices.Index(csvColumns, "mean")] != ""; hasMean != r.measured() {
			t.Errorf("%q for %+v", records[i+1], r)
		}
	}
	if err := Check(o.Out, new(output.Guard)); err != nil {
		t.Error(err)
	}
	return summary, regexp.MustCompile(` +`).ReplaceAllString(text, " ") // tables are padded
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestWithoutResultsNoFigureOrVerdictIsMadeUp(t *testing.T) {
	s, text := written(t, study.Options{Experiments: study.Experiments}, false)
	for _, r := range s.Rows {
		if r.measured() || (r.Status == Unfinished) != (r.Data == "MNIST") {
			t.Errorf("got %+v", r)
		}
	}
	for _, v := range s.Verdicts {
		if v.Finding != NotTested {
			t.Errorf("got %+v", v)
		}
	}
	for _, want := range []string{
		"kronoscope fetch eth80", "kronoscope fetch coil20", "Ballet was not run",
		"sr/train69", "Sparse coding, paper", "Some runs are unfinished",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if s.Status != Unfinished || s.Quick || len(s.Figures) > 0 {
		t.Errorf("got %v", s)
	}
}

func TestBalletRunsOnGeneratedFrames(t *testing.T) {
	dir := t.TempDir()
	runtest.Frames(t, filepath.Join(dir, "ballet"), 8, 205, 1)
	s, text := written(t,
		study.Options{Experiments: []*study.Experiment{study.Recognition, study.HiddenSize, study.Epochs}, DataDir: dir, Scale: tiny}, true)
	for _, r := range s.Rows {
		ran := r.Status == Finished && len(r.Splits) == 2 && r.Spread != nil && *r.Mean > 0.5 &&
			r.RawPixels > 0.9 && r.Parameters > 0 && r.Seconds > 0
		if ran != (r.Data == "Ballet") {
			t.Errorf("got %+v", r)
		}
	}
	for _, v := range s.Verdicts {
		if (v.Finding != NotTested) != (v.Data == "Ballet") {
			t.Errorf("got %+v", v)
		}
	}
	if s.Status != Finished || len(s.Figures) != 3 || !strings.Contains(text, NotComparable) ||
		!strings.Contains(text, "| 2 | 1,600 | 40 |") || !strings.Contains(text, "--lr=") {
		t.Error(text)
	}
}

func TestMNISTGivesFigures1And2(t *testing.T) {
	s, text := written(t, study.Options{Experiments: []*study.Experiment{study.Reconstruction}, Scale: tiny}, true)
	if len(s.Figures) != 2 || len(s.Verdicts) != 2 || len(only(s.Rows, Row.measured)) != 3 {
		t.Error(text)
	}
}

func TestSuperResolutionScoresLenaAndShowsAnother(t *testing.T) {
	dir := t.TempDir()
	runtest.Photographs(t, filepath.Join(dir, "sr", "train69"), "a", "b", "c")
	runtest.Photographs(t, filepath.Join(dir, "sr", "table3"), "lena", "ivytree")
	s, text := written(t, study.Options{Experiments: []*study.Experiment{study.SuperResolution}, DataDir: dir, Scale: tiny}, true)
	lena := map[string]Row{}
	for _, r := range s.Rows {
		if r.Data == "lena" {
			lena[r.Model] = r
		} else if r.Data != "ivytree" && r.measured() {
			t.Errorf("got %+v", r)
		}
	}
	sparse := lena["Sparse coding"]
	if sparse.Status != Finished || *sparse.Mean <= *lena["Back-projection"].Mean || sparse.Paper != 37.3995 {
		t.Errorf("got %+v", sparse)
	}
	if ours := lena[accurateTitle]; !ours.measured() || ours.Paper != 0 {
		t.Errorf("got %+v", ours)
	}
	low, middle, high := *lena["Bicubic"].Mean, *lena["Back-projection"].Mean, *lena["Least squares"].Mean
	if low >= middle || middle >= high {
		t.Errorf("bicubic has %v dB, back-projection %v and least squares %v", low, middle, high)
	}
	if len(s.Figures) != 3 || !strings.Contains(text, "Figure 4: ivytree") {
		t.Error(text)
	}
}

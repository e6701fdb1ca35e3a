package train

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
)

func TestAnOldRunFindsTheReadingThatItHad(t *testing.T) {
	table := filepath.Join(t.TempDir(), "table.csv")
	rows := "label,p1,p2,p3,p4,p5,p6,p7,p8,p9\n" + strings.Repeat("a,1,2,3,4,5,6,7,8,9\nb,9,8,7,6,5,4,3,2,1\n", 5)
	must(t, os.WriteFile(table, []byte(rows), 0o600))
	const stack = "../../data/internal/ingest/testdata/cases/stack.tif"
	for flag, then := range map[string]data.Source{"--first-page": {Data: stack, FirstPage: true}, "--labels none": {Data: table, Labels: "none"}} {
		then.SplitRules = data.FirstRules
		had, err := data.Open(t.Context(), then, nil)
		must(t, err)
		record := Data{Fingerprint: had.Fingerprint(), Image: had.All.ImageSize()}
		d, err := record.Open(t.Context(), data.Source{Data: then.Data, SplitRules: data.FirstRules}, nil)
		must(t, err)
		if d.Source != had.Source || !slices.ContainsFunc(d.Warnings, func(w string) bool { return strings.HasSuffix(w, "with "+flag) }) {
			t.Errorf("%s: it is read as %+v, with the warnings %q", flag, d.Source, d.Warnings)
		}
		if d, err = record.Open(t.Context(), data.Source{Data: then.Data}, nil); err != nil || d.Fingerprint() == had.Fingerprint() {
			t.Errorf("%s: a run of this release got the old reading, or %v", flag, err)
		}
	}
}

func TestAnOldRunKeepsTheNamesOfItsClasses(t *testing.T) {
	table := filepath.Join(t.TempDir(), "table.csv")
	must(t, os.WriteFile(table, []byte(strings.Repeat("a,5,2,3,4,5,6,7,8,9\nb,9,8,7,6,5,4,3,2,1\n", 5)), 0o600))
	for _, whiten := range []bool{false, true} {
		src := data.Source{Data: table, Whiten: whiten, SplitRules: data.FirstRules}
		now, err := data.Open(t.Context(), src, nil)
		must(t, err)
		record := Data{Source: src, Fingerprint: now.Fingerprint(), Classes: []string{"â", "ò"}}
		d, err := record.Open(t.Context(), src, nil)
		must(t, err)
		if _, test := d.Split(1); !slices.Equal(test.Classes, record.Classes) || d.Fingerprint() != record.Fingerprint {
			t.Errorf("whitened %v: the classes are %q", whiten, test.Classes)
		}
	}
}

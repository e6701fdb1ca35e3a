package ingest_test

import (
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/data/internal/format/npy"
)

func TestMasksGiveTheParts(t *testing.T) {
	s := digits(20, square).with()
	mask := func(from, to int) string {
		marks := strings.Repeat("\x00", from) + strings.Repeat("\x01", to-from) + strings.Repeat("\x00", 20-to)
		return string(npy.Header("|b1", 20)) + marks
	}
	places := func(from, to int) string { return npyOf(bytesFrom(from, to), to-from) }
	archive := func(masks files) string {
		masks["X.npy"] = s.npy(square.Rows, square.Cols)
		return saved(t, masks.zip())
	}
	for name, c := range map[string]struct {
		masks       files
		train, test sample
		warnings    []string
	}{
		"train alone":       {files{"is_train.npy": mask(7, 20)}, s.span(7, 20), s.span(0, 7), nil},
		"test alone":        {files{"is_test.npy": mask(0, 7)}, s.span(7, 20), s.span(0, 7), nil},
		"both claim some":   {files{"trainMask.npy": mask(0, 15), "testMask.npy": mask(13, 20)}, s.span(0, 13), s.span(13, 20), nil},
		"with validation":   {files{"is_train.npy": mask(0, 10), "is_val.npy": mask(10, 13)}, s.span(0, 10), s.span(13, 20), nil},
		"places from 0":     {files{"train_idx.npy": places(7, 20), "test_idx.npy": places(0, 7)}, s.span(7, 20), s.span(0, 7), nil},
		"places from 1":     {files{"trainIdx.npy": places(1, 14), "testIdx.npy": places(14, 21)}, s.span(0, 13), s.span(13, 20), nil},
		"test places alone": {files{"test_indices.npy": places(13, 20)}, s.span(0, 13), s.span(13, 20), nil},
		"some in neither":   {files{"is_train.npy": mask(0, 10), "is_test.npy": mask(13, 20)}, s.span(0, 10), s.span(13, 20), []string{"left out: 3"}},
	} {
		t.Run(name, func(t *testing.T) {
			path := archive(c.masks)
			d := mustOpen(t, data.Source{Data: path})
			parts := d.Parts(1, 0)
			c.train.check(t, parts.Train, 0.5)
			c.test.check(t, parts.Test, 0.5)
			wantWarnings(t, d, c.warnings...)
			wantAsFormerly(t, path, s)
		})
	}
	numbered := mustOpen(t, data.Source{Data: archive(files{"split.npy": mask(0, 7)})})
	if wantWarnings(t, numbered, "the parts in split are passed over"); numbered.All.Classes != nil {
		t.Errorf("the parts became the classes %q", numbered.All.Classes)
	}
	for name, marks := range map[string]string{
		"is_valid": mask(0, 18), "is_train": mask(0, 20), "train_error": mask(0, 9), "train_idx": places(15, 25), "test_idx": npyOf([]byte{1, 1}, 2),
	} {
		wantSplit(t, mustOpen(t, data.Source{Data: archive(files{name + ".npy": marks})}), 16, 4)
	}
}

func bytesFrom(from, to int) (all []byte) {
	for i := from; i < to; i++ {
		all = append(all, byte(i))
	}
	return all
}

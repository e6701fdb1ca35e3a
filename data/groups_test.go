package data

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// grouped returns one-pixel images, valued by position, in classes of several groups of uneven
// size. If shared, the classes use the same names for their groups, though not all as many.
func grouped(t *testing.T, seed uint64, shared bool) *Dataset {
	t.Helper()
	random := newRandom(seed)
	var counts, groups []int
	var names []string
	for class := range 1 + random.Uint64()%5 {
		counts = append(counts, 0)
		for group := range 4 + random.Uint64()%6 {
			if !shared {
				group += 100 * class
			}
			images := 1 + int(random.Uint64()%4)
			groups = append(groups, slices.Repeat([]int{len(names)}, images)...)
			names = append(names, fmt.Sprintf("%d/g%d", class, group))
			counts[class] += images
		}
	}
	set := numbered(t, counts...)
	set.groups, set.groupNames = groups, names
	return &Dataset{All: set}
}

func groupsByClass(s *Set) map[int]map[string]bool {
	found := map[int]map[string]bool{}
	for i := range s.Len() {
		if found[s.Label(i)] == nil {
			found[s.Label(i)] = map[string]bool{}
		}
		found[s.Label(i)][filepath.Base(s.groupName(i))] = true
	}
	return found
}

func checkApart(t *testing.T, a, b *Set) {
	t.Helper()
	for _, names := range groupsByClass(a) {
		for i := range b.Len() {
			if names[filepath.Base(b.groupName(i))] {
				t.Fatalf("%s is on both sides", b.groupName(i))
			}
		}
	}
}

func TestNoGroupIsOnBothSides(t *testing.T) {
	for seed := range uint64(200) {
		d := grouped(t, seed, seed%2 == 0)
		d.Source.TestGroups = 1 + int(seed/2%2)
		train, test := d.Split(seed)
		checkApart(t, train, test)
		if train.Len()+test.Len() != d.All.Len() {
			t.Fatalf("seed %d loses images", seed)
		}
		for class := range d.All.Classes {
			if got := len(groupsByClass(test)[class]); got != d.Source.TestGroups {
				t.Fatalf("seed %d tests %d groups of class %d", seed, got, class)
			}
		}
		rest, held := splitter{seed: seed}.holdValidation(train, 0.2, d.Source)
		checkApart(t, rest, held)
		if len(groupsByClass(rest)) != len(d.All.Classes) || held.Len() == 0 {
			t.Fatalf("seed %d validates on %d images, and trains on %v", seed, held.Len(), classCounts(rest))
		}
	}
}

func TestFoldsTestEachImageOnce(t *testing.T) {
	for seed := range uint64(300) {
		d, folds := grouped(t, seed, seed%3 == 0), 2+int(seed/3%3)
		if seed%3 == 1 {
			d.All.groups = nil
		}
		var tested []int
		for fold := range folds {
			d.Source.Fold = fmt.Sprintf("%d/%d", fold+1, folds)
			train, test := d.Split(seed)
			if train.Len()+test.Len() != d.All.Len() || test.Len() == 0 {
				t.Fatalf("seed %d splits %d into %d and %d", seed, d.All.Len(), train.Len(), test.Len())
			}
			tested = append(tested, positions(test)...)
			if d.All.groups != nil {
				checkApart(t, train, test)
				continue
			}
			for class, count := range classCounts(d.All) {
				if got := classCounts(test)[class]; got < count/folds || got > count/folds+1 {
					t.Fatalf("seed %d tests %d of %d in one of %d folds", seed, got, count, folds)
				}
			}
		}
		slices.Sort(tested)
		if !slices.Equal(tested, positions(d.All)) {
			t.Fatalf("seed %d tests %v", seed, tested)
		}
	}
}

// Saved runs rely on these never changing.
func TestGroupSplitsAreStable(t *testing.T) {
	var got []string
	for _, source := range []Source{{TestGroups: 1}, {Fold: "2/4"}} {
		d := grouped(t, 1, false)
		d.Source = source
		_, test := d.Split(1)
		got = append(got, fmt.Sprint(positions(test)))
	}
	if want := []string{"[8 9 10 28 29 30 31 49 65 66 67]", "[0 1 16 17 18 19 21 22 23 24 25 37 38 39 52 53 65 66 67]"}; !slices.Equal(got,
		want) {
		t.Errorf("got %#v", got)
	}
}

// objectFolders writes two classes of three objects, with two views of each.
func objectFolders(t *testing.T) string {
	t.Helper()
	root := t.TempDir()
	for i := range 12 {
		class := []string{"car", "cow"}[i/6]
		path := filepath.Join(root, class, fmt.Sprint(class, i/2%3), fmt.Sprint(i%2, ".png"))
		picture := image.NewGray(image.Rect(0, 0, 4, 4))
		picture.Pix[i] = 255
		var content strings.Builder
		if png.Encode(&content, picture) != nil || os.MkdirAll(filepath.Dir(path), 0o755) != nil ||
			os.WriteFile(path, []byte(content.String()), 0o644) != nil {
			t.Fatal("cannot write", path)
		}
	}
	return root
}

func TestSplitsThatCannotBeAreRefused(t *testing.T) {
	root := objectFolders(t)
	for want, source := range map[string]Source{
		`leaves no group of class "car" to train on: it has 3`: {Data: root, TestGroups: 3},
		"too few groups for 7 folds: 6":                        {Data: root, Fold: "1/7"},
		"--test-groups needs groups":                           {Data: filepath.Join(root, "car"), TestGroups: 1},
	} {
		if _, err := Open(t.Context(), source, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnExportReadsBackWithItsGroupsAndFiles(t *testing.T) {
	root := objectFolders(t)
	for labels, group := range map[string]string{"": "cow/cow1", "none": ""} {
		d := mustOpen(t, Source{Data: root, Labels: labels})
		var content strings.Builder
		path := filepath.Join(t.TempDir(), "clean.npz")
		if d.Parts(1, 0).WriteNPZ(&content) != nil || os.WriteFile(path, []byte(content.String()), 0o644) != nil {
			t.Fatal("cannot export")
		}
		back := mustOpen(t, Source{Data: path})
		if back.Fingerprint() != d.Fingerprint() || back.All.groupName(9) != group || back.All.File(9) != "cow/cow1/1.png" {
			t.Errorf("image 9 came back as %s of group %q", back.All.File(9), back.All.groupName(9))
		}
	}
}

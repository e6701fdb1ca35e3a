package data

import (
	"errors"
	"io"
	"slices"
	"testing"

	"kronoscope/data/internal/ingest"
)

// onLevels returns 12 images of 4×5 in two classes, whose values are whole numbers of steps up to 1. With 0 steps they are bytes.
func onLevels(steps uint64, colour bool) *Set {
	images := &ingest.Images{Size: ingest.Size{Rows: 4, Cols: 5}, Colour: colour, Classes: []string{"b", "a"}}
	random, values := newRandom(steps), 12*20
	if colour {
		values *= colourChannels
	}
	for range values {
		if steps == 0 {
			images.Bytes = append(images.Bytes, uint8(random.Uint64()))
		} else {
			images.Floats = append(images.Floats, float32(random.Uint64()%(steps+1))/float32(steps))
		}
	}
	images.Labels = slices.Repeat([]int{0, 1}, 6)
	return setOf(images)
}

func TestAnExportGivesBackTheDataOfAFingerprint(t *testing.T) {
	src := Source{Data: "gone", SplitRules: FirstRules}
	for _, colour := range []bool{false, true} {
		for _, steps := range []uint64{0, 1, 255, 65535, 1000} {
			for _, ownTrain := range []int{0, 1, 7, 11} {
				d := &Dataset{Source: src, All: onLevels(steps, colour), ownTrain: ownTrain}
				path := saved(t, t.TempDir(), "then.npz", d.Parts(1, 0).WriteNPZ)
				back, err := OpenExport(t.Context(), path, src, d.Fingerprint(), nil)
				if colour && steps == 1000 {
					if !errors.Is(err, ErrInexactExport) {
						t.Errorf("colours between the levels gave %v", err)
					}
					continue
				}
				if err != nil || back.Fingerprint() != d.Fingerprint() || back.ownTrain != ownTrain || !slices.Equal(back.All.Classes, d.All.Classes) {
					t.Fatalf("colour %v, %d steps, %d for training: %v", colour, steps, ownTrain, err)
				}
				if _, err := OpenExport(t.Context(), path, src, onLevels(7, colour).checksum(ownTrain).String(), nil); err == nil {
					t.Error("the export passed for other images")
				}
			}
		}
	}
}

func TestAnExportIsSplitByTheGroupsOfItsData(t *testing.T) {
	d := mustOpen(t, Source{Data: objectFolders(t), TrainPerGroup: 1, SplitRules: FirstRules})
	gone := d.Source
	gone.Data = "gone"
	for src, write := range map[Source]func(io.Writer) error{gone: d.Parts(1, 0).WriteNPZ, d.Source: d.All.WriteNPZ} { // with groups, and without
		back, err := OpenExport(t.Context(), saved(t, t.TempDir(), "then.npz", write), src, d.Fingerprint(), nil)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := back.Parts(3, 0).Train.view, d.Parts(3, 0).Train.view; !slices.Equal(got, want) {
			t.Errorf("the training images are %v, want %v", got, want)
		}
	}
}

func TestRenamedClassesKeepTheirGroups(t *testing.T) {
	d := mustOpen(t, Source{Data: objectFolders(t)})
	if all := d.Renamed([]string{"x", "y"}).All; all.groupName(9) != "y/cow1" || d.All.groupName(9) != "cow/cow1" {
		t.Errorf("the group %q became %q", d.All.groupName(9), all.groupName(9))
	}
}

package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Open reads new images for a run, labelled or not, and prepares them as its own were.
//
// What src leaves open of how to read them follows the run, if they are stored as its
// data was. Values on the scale of the run's own have its black and white, however dim they are.
func Open(ctx context.Context, r *train.Run, src data.Source, progress data.Progress) (*data.Dataset, error) {
	if r.Data.Kind == data.SuperResolution {
		return nil, errors.New("this run enlarges photographs: give them to upscale")
	}
	own, levels, chosenRange := r.Data.Source, r.Data.Levels, src.Range != ""
	src, unused := inherit(data.Source{Data: src.Data}.With(data.Reading, src), own, levels)
	d, err := r.Data.OpenImages(ctx, src, progress)
	if levels != (data.Levels{}) && !chosenRange {
		ambiguous, isAmbiguous := errors.AsType[*data.AmbiguousError](err)
		unsettled := isAmbiguous && ambiguous.Setting == "range" && own.Range != ""
		if unsettled || err == nil && d.Levels != (data.Levels{}) {
			d, err = withLevels(ctx, r, src, d, progress)
		}
	}
	if err != nil {
		return nil, err
	}
	if unused != "" {
		d.Warnings = append(d.Warnings, fmt.Sprintf("the run's own images were read with%s; these are stored in another way, so they are read without", unused))
	}
	return d, nil
}

// inherit fills src from the run's own source, and names the flags of that which it passes over.
func inherit(src, own data.Source, levels data.Levels) (_ data.Source, unused string) {
	if sameFile(src.Data, own.Data) {
		src.Labels, src.Variable = cmp.Or(src.Labels, own.Labels), cmp.Or(src.Variable, own.Variable)
	}
	if storage(src.Data) == storage(own.Data) {
		src.Shape, src.Transpose = cmp.Or(src.Shape, own.Shape), src.Transpose || own.Transpose
		if levels == (data.Levels{}) {
			src.Range = cmp.Or(src.Range, own.Range)
		}
		return src, ""
	}
	if own.Transpose && !src.Transpose {
		unused += " --transpose"
	}
	if own.Range != "" && src.Range == "" && (levels == data.Levels{} || levels.Black > levels.White) {
		unused += " --range " + own.Range
	}
	return src, unused
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// storage tells files that are likely to be laid out alike: it is their ending, or "" for a folder.
func storage(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return ""
	}
	return strings.ToLower(filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".bz2")))
}

// withLevels reads arrays again if their black and white, which were guessed, should be others.
// guessed is nil if no guess could be made.
func withLevels(ctx context.Context, r *train.Run, src data.Source, guessed *data.Dataset, progress data.Progress) (*data.Dataset, error) {
	own := r.Data.Levels
	black, white, alike := own.Black, own.White, guessed == nil || sameScale(guessed.Levels, own)
	if !alike {
		black, white = guessed.Levels.Black, guessed.Levels.White
		if own.Black > own.White {
			black, white = white, black
		}
	}
	d := guessed
	if d == nil || black != d.Levels.Black || white != d.Levels.White {
		src.Range = fmt.Sprintf("%v..%v", black, white)
		var err error
		d, err = r.Data.OpenImages(ctx, src, progress)
		if err != nil {
			return nil, err
		}
	}
	if !alike {
		d.Warnings = append(d.Warnings, fmt.Sprintf("these values are read as %.6g..%.6g from black to white, and the run's own were as %.6g..%.6g (--range sets another)",
			black, white, own.Black, own.White))
	}
	return d, nil
}

// sameScale reports whether new values could have come from where the run's own did: they lie
// about within those, and are not plainly on a smaller scale, such as 0..1 beside 0..255.
func sameScale(next, own data.Levels) bool {
	low, high := min(own.Least, own.Black, own.White), max(own.Greatest, own.Black, own.White)
	margin, share := (high-low)/2, (next.Greatest-next.Least)/(high-low)
	if next.Least < low-margin || next.Greatest > high+margin {
		return false
	}
	unit := next.Least >= 0 && next.Greatest <= 1.001
	usual := unit || next.Least == 0 && slices.Contains([]float64{16, 100, 255}, next.Greatest)
	return share > 0.55 || next.Black == low && next.White == high || !usual && share > 1.0/40
}

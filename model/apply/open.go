package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// Open reads new images for a run, labelled or not, and prepares them as its own were.
//
// Reading settings that src leaves unset are the run's, if the images are stored as its data
// was. Values on the scale of the run's own get its black and white, however dim they are.
func Open(ctx context.Context, r *train.Run, src data.Source, progress data.Progress) (*data.Dataset, error) {
	if r.Data.Kind == data.SuperResolution {
		return nil, errors.New("this run enlarges photographs: give them to upscale")
	}
	own, levels := r.Data.Source, r.Data.Levels
	src, unused := inherit(data.Source{Data: src.Data}.With(data.Reading, src), own, levels)
	d, err := r.Data.OpenImages(ctx, src, progress)
	if src.Range == "" {
		ambiguous, isAmbiguous := errors.AsType[*data.AmbiguousError](err)
		unsettled := isAmbiguous && ambiguous.Setting == "range" && own.Range != "" && levels != data.Levels{}
		if unsettled || err == nil && d.Levels != (data.Levels{}) {
			d, err = scaler{r, src, progress}.settle(ctx, d)
		}
	}
	if err != nil {
		return nil, err
	}
	if unused != "" {
		d.Warnings = append(d.Warnings,
			fmt.Sprintf("the run's own images were read with%s; these are stored in another way, so they are read without", unused))
	}
	return d, nil
}

// inherit fills what src leaves unset from the run's own source, and names the run's flags that it does not take over.
func inherit(src, own data.Source, levels data.Levels) (_ data.Source, unused string) {
	if data.SameImages(src.Data, own.Data) {
		src = src.With(data.Versioning, own)
		if own.Patches != (data.Size{}) { // where they are cut depends on the split
			src = src.With(data.Splitting, own)
		}
		src.Labels, src.Variable = cmp.Or(src.Labels, own.Labels), cmp.Or(src.Variable, own.Variable)
		src.ClassLevel = cmp.Or(src.ClassLevel, own.ClassLevel)
	}
	if storage(src.Data) == storage(own.Data) {
		src.AsStored, src.FirstIndex = true, cmp.Or(src.FirstIndex, own.FirstIndex) // they are turned if, and only if, its own were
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

// storage returns a file's ending, or "" for a folder. Files that share it are likely to be laid out alike.
func storage(path string) string {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return ""
	}
	return strings.ToLower(filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".bz2")))
}

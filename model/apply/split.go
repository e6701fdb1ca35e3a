package apply

import (
	"context"
	"slices"

	"kronoscope/data"
)

// split says of each of a job's images whether it is in each part.
type split struct{ train, validation, test []bool }

func splitOf(p data.Parts) split {
	return split{p.Marks(p.Train), p.Marks(p.Validation), p.Marks(p.Test)}
}

// split returns the run's own split if the images are its data, or else the one that a new run with its seed would make.
func (j Job) split(ctx context.Context) (split, error) {
	d, own, settings := j.Data, j.Run.Data.Source, j.Run.Settings
	all, none := slices.Repeat([]bool{true}, j.Images.Len()), make([]bool, j.Images.Len())
	switch {
	case d == nil && j.OnValidation, d != nil && data.SameImages(d.Source.Data, own.Validation):
		return split{none, all, none}, nil
	case d == nil, data.SameImages(d.Source.Data, own.Test):
		return split{none, none, all}, nil
	case data.SameImages(d.Source.Data, own.Data) && d.Source.Classes != own.Classes:
		return j.splitWithOtherClasses(ctx)
	case data.SameImages(d.Source.Data, own.Data) && (own.Test != "" || own.Validation != ""):
		return j.splitWithOtherFiles(ctx)
	case data.SameImages(d.Source.Data, own.Data) || d.Fingerprint() == j.Run.Data.Fingerprint:
		if again, err := d.Resplit(own); err == nil { // it fails if the images are now read without their labels
			return splitOf(settings.Split(again)), nil
		}
	}
	return splitOf(d.Parts(settings.SeedOfSplit(), d.DefaultHoldout(settings.SeedOfSplit()))), nil
}

// splitWithOtherClasses is for the run's own file, of which the job takes other classes than the run did.
// Images that the run never read are for testing.
func (j Job) splitWithOtherClasses(ctx context.Context) (split, error) {
	own, src := j.Run.Data.Source, j.Data.Source
	src.Classes, src.Labels, src.Test, src.Validation = own.Classes, own.Labels, own.Test, own.Validation
	d, err := j.Run.Data.OpenImages(ctx, src.With(data.Splitting, own), j.Progress)
	if err != nil {
		return split{}, err
	}
	used, places := splitOf(j.Run.Settings.Split(d)), map[string]int{}
	for k := d.All.Len() - 1; k >= 0; k-- { // the file's own images come first, and win
		places[d.All.File(k)] = k
	}
	n := j.Images.Len()
	s := split{make([]bool, n), make([]bool, n), slices.Repeat([]bool{true}, n)}
	for i := range n {
		if k, read := places[j.Images.File(i)]; read {
			s.train[i], s.validation[i], s.test[i] = used.train[k], used.validation[k], used.test[k]
		}
	}
	return s, nil
}

// splitWithOtherFiles is for the training file of a run that has separate test or validation images. Those follow
// the file's own in the run's data, and take the place of any such part that it has, which the run then never saw.
func (j Job) splitWithOtherFiles(ctx context.Context) (split, error) {
	src := j.Data.Source
	src.Test, src.Validation = j.Run.Data.Source.Test, j.Run.Data.Source.Validation
	whole, err := j.Run.Data.OpenImages(ctx, src, j.Progress)
	if err != nil {
		return split{}, err
	}
	n, used := j.Images.Len(), splitOf(j.Run.Settings.Split(whole))
	s := split{make([]bool, n), make([]bool, n), make([]bool, n)}
	image, next := make([]float32, j.pixels()), make([]float32, j.pixels())
	for i, k := 0, 0; i < n; i++ {
		if k < whole.All.Len() {
			j.Images.Image(i, image)
			whole.All.Image(k, next)
		}
		if k == whole.All.Len() || !slices.Equal(image, next) {
			s.test[i] = true
			continue
		}
		s.train[i], s.validation[i], s.test[i] = used.train[k], used.validation[k], used.test[k]
		k++
	}
	return s, nil
}

package train

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"kronoscope/data"
	"kronoscope/data/npz"
	"kronoscope/model"
	"kronoscope/model/metric"
)

// QuickSeconds is the most processor time that a likelihood is given when nobody has asked for it.
const QuickSeconds = 3

// HasLikelihood reports whether the run's model is one of the images that it is tested on.
func (r *Run) HasLikelihood() bool { return r.Shape().Generates() && !r.Data.Kind.Upscales() }

// Likelihood is [model.Model.Likelihood], with probabilistic PCA as a second baseline for Gaussian pixels.
func (r *Run) Likelihood(ctx context.Context, train, test *data.Set, o model.LikelihoodOptions) (*model.Likelihood, error) {
	all, err := r.likelihoods(ctx, train, o, test)
	if err != nil {
		return nil, err
	}
	return all[0], nil
}

// likelihoods measures some sets with one estimate of Z. The first gets the second baseline.
func (r *Run) likelihoods(ctx context.Context, train *data.Set, o model.LikelihoodOptions, sets ...*data.Set) ([]*model.Likelihood, error) {
	all, err := r.Model.Likelihoods(ctx, train, sets, o)
	if err != nil || all[0].Nats == nil || r.Shape().VisibleUnits().Bounded() {
		return all, err
	}
	ppca, err := metric.PPCA(ctx, r.Shape().Weights(), train, sets[0])
	all[0].PPCA = &ppca
	return all, err
}

// QuickEffort suits the figure that ends a run: [QuickSeconds], or less if the training itself was less work.
func (r *Run) QuickEffort() model.LikelihoodOptions {
	const stepsPerImage = 2 // of annealing, for each image that was learned from
	return model.LikelihoodOptions{Seconds: min(QuickSeconds, stepsPerImage*float64(r.Seen+1)*r.Shape().StepSeconds())}
}

// HeldOutLikelihoods are those of a run's test images and, if it has any, of its validation images.
type HeldOutLikelihoods struct{ Test, Validation *model.Likelihood }

// QuickLikelihoods measures them with [Run.QuickEffort].
func (r *Run) QuickLikelihoods(ctx context.Context, d *data.Dataset, threads int) (l HeldOutLikelihoods, err error) {
	if err := r.Check(d); err != nil {
		return l, err
	}
	parts, effort := r.Settings.Split(d), r.QuickEffort()
	effort.Threads = threads
	sets := []*data.Set{parts.Test}
	if parts.Validation != nil {
		sets = append(sets, parts.Validation)
	}
	all, err := r.likelihoods(ctx, parts.Train, effort, sets...)
	if err != nil {
		return l, err
	}
	if l.Test = all[0]; parts.Validation != nil {
		l.Validation = all[1]
	}
	return l, nil
}

// AddTo gives a run new results that have these likelihoods, except where it has no result or a better figure.
func (l HeldOutLikelihoods) AddTo(r *Run) {
	with := func(result *Result, likelihood *model.Likelihood) *Result {
		if result != nil && likelihood != nil && likelihood.Supersedes(result.Likelihood) {
			result = new(*result)
			result.Likelihood = likelihood
		}
		return result
	}
	r.Result, r.Validation = with(r.Result, l.Test), with(r.Validation, l.Validation)
}

// SameModel reports whether two runs hold the very same model, of the same images.
func (r *Run) SameModel(other *Run) bool {
	return r.Shape() == other.Shape() && r.Step == other.Step && r.Data.Fingerprint == other.Data.Fingerprint &&
		r.Data.Below.Fingerprint() == other.Data.Below.Fingerprint() &&
		slices.EqualFunc(r.Model.Arrays(), other.Model.Arrays(), func(a, b model.Array) bool { return slices.Equal(a.Values, b.Values) })
}

// KeepLikelihood writes the likelihood of the run's Result, which must be of its own test images, into the run's file. It
// leaves the file alone if that is read-only, holds a better figure, or has come to hold another model.
func (r *Run) KeepLikelihood(path string) error {
	if readOnly(path) {
		return nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	kept, err := decode(archive, true)
	if err != nil {
		return fmt.Errorf("%s %w", path, err)
	}
	result := *cmp.Or(kept.Result, r.Result)
	if !r.SameModel(kept) || !r.Result.Likelihood.Supersedes(result.Likelihood) {
		return nil
	}
	result.Likelihood = r.Result.Likelihood
	var changed bytes.Buffer
	if err := copyWithResult(zip.NewWriter(&changed), archive, result); err != nil {
		return fmt.Errorf("cannot change %s: %w", path, err)
	}
	return data.ReplaceFile(path, &changed)
}

// copyWithResult changes nothing else, as saving the run would: the file keeps its format, so
// that the release that wrote it still opens it, and any arrays that its owner has added.
func copyWithResult(to *zip.Writer, from *zip.Reader, result Result) error {
	for _, member := range from.File {
		if member.Name != recordName {
			if err := to.Copy(member); err != nil {
				return err
			}
			continue
		}
		var fields map[string]json.RawMessage
		text, err := npz.ReadMember(member, recordLimit)
		if err := cmp.Or(err, json.Unmarshal(text, &fields)); err != nil {
			return err
		}
		if fields["result"], err = json.Marshal(result); err != nil {
			return err
		}
		w, err := to.Create(recordName)
		if err != nil {
			return err
		}
		if err := json.NewEncoder(w).Encode(fields); err != nil {
			return err
		}
	}
	return to.Close()
}

// readOnly reports whether a file is not to be changed. Saving replaces a file, so its own permissions would not prevent that.
func readOnly(path string) bool {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return true
	}
	defer file.Close()
	info, err := file.Stat()
	return err != nil || info.Mode().Perm()&0o222 == 0 || data.CheckWritable(path) != nil
}

package app

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/model/train"
)

// The values of upscale's --method.
const (
	methodRBM    = "rbm"
	methodSparse = "sparse"
)

var methodNames = []string{methodRBM, methodSparse}

func (f *upscaleFlags) setMethod(text string) error {
	f.method = strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(methodNames, f.method) {
		return fmt.Errorf("method must be %s", strings.Join(methodNames, " or "))
	}
	return nil
}

// checkMethod settles the method, which a file in --run decides, and refuses what does not go with it.
func (f *upscaleFlags) checkMethod() error {
	switch {
	case superres.IsDictionary(f.run) && f.method == methodRBM:
		return misuse("%s is a dictionary of sparse coding, so it does not go with --method rbm", f.run)
	case superres.IsDictionary(f.run):
		f.method = methodSparse
	case f.method == methodSparse && isRunFile(f.run):
		return misuse("%s is the run of an RBM, so it does not go with --method sparse", f.run)
	}
	f.method = cmp.Or(f.method, methodRBM)
	if f.method == methodRBM {
		return nil
	}
	if len(f.settings.plan) > 0 {
		return misuse("--at changes an RBM's settings, so it does not go with --method sparse")
	}
	for _, c := range f.settings.choices {
		if !c.Is(train.Epochs, train.Seed) {
			return misuse("--%s is a setting of an RBM; --method sparse takes only --epochs and --seed", c.Name)
		}
	}
	return nil
}

func isRunFile(path string) bool {
	_, err := train.OpenRecord(path)
	return err == nil
}

// upscaler opens or trains the model that the method needs, and describes it in the result.
func (f *upscaleFlags) upscaler(cmd *cobra.Command) (superres.Upscaler, upscaled, error) {
	if f.method == methodSparse {
		d, err := f.dictionary(cmd)
		if err != nil {
			return superres.Upscaler{}, upscaled{}, err
		}
		return d.Upscaler(), upscaled{
			Method: methodSparse, Model: methodSparse, title: "sparse coding",
			Data: d.Data(), Epochs: float64(d.Epochs()), TrainSeconds: d.Seconds(),
		}, nil
	}
	r, err := f.trained(cmd)
	if err != nil {
		return superres.Upscaler{}, upscaled{}, err
	}
	u, err := superres.New(r.Data.Kind, r.Model)
	if err != nil {
		return superres.Upscaler{}, upscaled{}, fmt.Errorf("cannot upscale with %s: %w", cmp.Or(f.run, "this run"), err)
	}
	return u, upscaled{
		Method: methodRBM, Model: string(r.Settings.Model), title: r.Settings.Model.Title(),
		Turned: r.Data.Kind == data.TurnedSuperResolution,
		Data:   r.Data.Name, Epochs: r.Epoch(), TrainSeconds: r.Seconds,
	}, nil
}

// dictionary returns the one in --run, or learns one.
func (f *upscaleFlags) dictionary(cmd *cobra.Command) (*superres.Dictionary, error) {
	if f.run != "" {
		return superres.OpenDictionary(f.run)
	}
	s := f.settings.over(train.Settings{Epochs: superres.DictionaryEpochs, Seed: 1})
	if s.Epochs < 1 {
		return nil, misuse("--method sparse needs at least one epoch")
	}
	bar := newProgress(cmd)
	d, err := superres.LearnDictionary(cmd.Context(), f.photos,
		superres.DictionaryOptions{Epochs: s.Epochs, Seed: s.Seed, Threads: f.settings.threads}, bar.show)
	bar.close()
	if err != nil {
		return nil, err
	}
	if err := guardOf(cmd).addData(&data.Dataset{Inputs: d.Inputs()}); err != nil {
		return nil, err
	}
	for _, warning := range d.Warnings() {
		warn(cmd, "%s", warning)
	}
	if f.savedRun == "" {
		return d, nil
	}
	return d, d.Save(f.savedRun)
}

// over returns s with the choices made.
func (f *settingFlags) over(s train.Settings) train.Settings {
	for _, c := range f.choices {
		row, _ := train.Lookup(c.Name) // each was checked as its flag was parsed
		_ = row.Set(&s, c.Value)
	}
	return s
}

// trained returns the run in --run, or trains one.
func (f *upscaleFlags) trained(cmd *cobra.Command) (*train.Run, error) {
	if f.run != "" {
		return train.Open(f.run)
	}
	options := f.settings.options()
	options.NoCurve = f.savedRun == ""
	d, t, err := startOnPatches(cmd, f.photos, f.settings, options)
	if err != nil {
		return nil, err
	}
	defer t.Close()
	f.settings.warnUnused(cmd, []train.Settings{t.Snapshot().Settings})
	if err := f.settings.arrange(t); err != nil {
		return nil, err
	}
	r := trainAndCheckpoint(cmd, t, f.savedRun)
	measured, err := measureAndSave(cmd.Context(), r, d, f.savedRun, f.settings.threads)
	if err != nil {
		return nil, err
	}
	return r, measured.outcome()
}

// startOnPatches begins a run on the photographs at path, or on the embedded ones.
func startOnPatches(cmd *cobra.Command, path string, f *settingFlags, o train.Options) (*data.Dataset, *train.Trainer, error) {
	d, err := openPatches(cmd, superres.KindFor(f.over(train.Settings{}).Preset), path)
	if err != nil {
		return nil, nil, err
	}
	s, err := train.Resolve(d, f.choices...)
	if err != nil {
		return nil, nil, err
	}
	t, err := train.New(d, s, o)
	return d, t, err
}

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

// methodRBM is the value of upscale's --method that trains a run. The others are those of [superres.Methods].
const methodRBM = "rbm"

var methodNames = []string{superres.MixtureOfRBMs.Name, methodRBM, superres.SparseCoding.Name}

func (f *upscaleFlags) setMethod(text string) error {
	f.method = strings.ToLower(strings.TrimSpace(text))
	if !slices.Contains(methodNames, f.method) {
		return fmt.Errorf("method must be %s, %s or %s", methodNames[0], methodNames[1], methodNames[2])
	}
	return nil
}

// fittedMethod is false for the method that trains a run.
func (f *upscaleFlags) fittedMethod() (superres.Method, bool) {
	if i := slices.IndexFunc(superres.Methods, func(m superres.Method) bool { return m.Name == f.method }); i >= 0 {
		return superres.Methods[i], true
	}
	return superres.Method{}, false
}

// checkMethod settles the method, which a file in --run or the preset decides, and refuses what does not go with it.
func (f *upscaleFlags) checkMethod(cmd *cobra.Command) error {
	switch stored, fitted := superres.MethodOf(f.run); {
	case fitted && f.method != "" && f.method != stored.Name:
		return misuse("%s is %s, so it does not go with --method %s", f.run, stored.Kind, f.method)
	case fitted:
		f.method = stored.Name
	case f.method != "" && f.method != methodRBM && isRunFile(f.run):
		return misuse("%s is the run of an RBM, so it does not go with --method %s", f.run, f.method)
	case f.method == "" && f.accurate():
		f.method = superres.MixtureOfRBMs.Name
		if flag := f.needlessSetting(); flag != "" {
			f.method = methodRBM
			warn(cmd, "with --%s this trains one RBM on turned patches, as --method rbm does; without it, a sharper mixture", flag)
		}
	}
	f.method = cmp.Or(f.method, methodRBM)
	if flag := f.needlessSetting(); flag != "" {
		return misuse("--%s is a setting of an RBM's run, so it does not go with --method %s", flag, f.method)
	}
	return nil
}

func (f *upscaleFlags) accurate() bool {
	return superres.KindFor(f.settings.over(train.Settings{}).Preset) == data.TurnedSuperResolution
}

// needlessSetting names a flag that was given and that the method has no use for, or is empty.
func (f *upscaleFlags) needlessSetting() string {
	if f.method == methodRBM {
		return ""
	}
	if len(f.settings.plan) > 0 {
		return "at"
	}
	for _, c := range f.settings.choices {
		used := c.Is(train.Epochs)
		if f.method == superres.MixtureOfRBMs.Name {
			used = c.Is(train.Preset) && f.accurate()
		}
		if !used && !c.Is(train.Seed) {
			return c.Name
		}
	}
	return ""
}

func isRunFile(path string) bool {
	_, err := train.OpenRecord(path)
	return err == nil
}

// upscaler opens or trains the model that the method needs, and describes it in the result.
func (f *upscaleFlags) upscaler(cmd *cobra.Command) (superres.Upscaler, upscaled, error) {
	if method, ok := f.fittedMethod(); ok {
		fitted, err := f.fitted(cmd, method)
		if err != nil {
			return superres.Upscaler{}, upscaled{}, err
		}
		result := upscaled{Method: method.Name, Model: method.Name, title: method.Title, Data: fitted.Data(), TrainSeconds: fitted.Seconds()}
		switch fitted := fitted.(type) {
		case *superres.Dictionary:
			result.Epochs = float64(fitted.Epochs())
		case *superres.Mixture:
			result.Turned, result.Experts = true, fitted.Experts()
		}
		return fitted.Upscaler(), result, nil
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

// fitted returns the dictionary or the mixture in --run, or learns one.
func (f *upscaleFlags) fitted(cmd *cobra.Command, method superres.Method) (superres.Fitted, error) {
	if f.run != "" {
		return method.Open(f.run)
	}
	s := f.settings.over(train.Settings{Epochs: superres.DictionaryEpochs, Seed: 1})
	if s.Epochs < 1 {
		return nil, misuse("--method sparse needs at least one epoch")
	}
	bar := newProgress(cmd)
	d, err := method.Learn(cmd.Context(), f.photos,
		superres.Options{Epochs: s.Epochs, Seed: s.Seed, Threads: f.settings.threads}, bar.show)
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

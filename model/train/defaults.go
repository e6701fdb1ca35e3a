package train

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
)

// Choice gives a setting a value, as a flag or a knob does.
type Choice struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Is reports whether the choice is of one of these settings.
func (c Choice) Is(settings ...Setting) bool {
	return slices.ContainsFunc(settings, func(s Setting) bool { return s.Name == c.Name })
}

// Shown returns the value for people to read.
func (c Choice) Shown() string {
	if s, _ := Lookup(c.Name); s.Size {
		return strings.Replace(c.Value, "x", "×", 1)
	}
	return c.Value
}

// Stored returns a choice from a run file or a lesson as it is written today. In those, hidden=8 means 8x8.
func (c Choice) Stored() Choice {
	if side, err := strconv.Atoi(strings.TrimSpace(c.Value)); err == nil && c.Is(Hidden) {
		c.Value = data.Size{Rows: side, Cols: side}.String()
	}
	return c
}

// Resolve returns the default settings for the data, with the choices applied
// in order. Defaults follow the chosen model and preset, and the number, size
// and classes of the images.
func Resolve(d *data.Dataset, choices ...Choice) (Settings, error) {
	return Origin{}.Resolve(d, choices...)
}

// resolve is given, in s, the model, the preset and the seeds that hold unless they are chosen.
// Without fit, it leaves out the defaults that need a look at the pixels.
func resolve(d *data.Dataset, o Origin, s Settings, choices []Choice, fit bool) (Settings, error) {
	if err := s.choose(choices); err != nil {
		return Settings{}, err
	}
	if !slices.ContainsFunc(choices, func(c Choice) bool { return c.Is(Holdout) }) {
		s.Holdout = d.DefaultHoldout(s.SeedOfSplit())
	}
	parts := s.Split(d)
	info := describe(d, parts)
	if err := o.checkImages(info); err != nil {
		return Settings{}, err
	}
	info.Below = o.below
	s, err := usualSettings(s, info, parts.Train, fit)
	if err != nil {
		return Settings{}, err
	}
	run := s
	if err := run.choose(choices); err != nil {
		return Settings{}, err
	}
	s.suitMethod(run, info)
	_ = s.choose(choices) // they have just been accepted
	if err := s.checkModel(info); err != nil {
		return Settings{}, err
	}
	return s, nil
}

func (s *Settings) choose(choices []Choice) error {
	for _, c := range choices {
		row, err := Lookup(c.Name)
		if err != nil {
			return err
		}
		if err := row.Set(s, c.Value); err != nil {
			return err
		}
	}
	return nil
}

// fewImages is the size of a training set below which the defaults regularise more.
const fewImages = 5000

// recipe changes the defaults in s, to suit a kind of model or a preset. The chosen
// settings are zero but for those that were chosen.
type recipe func(s *Settings, chosen Settings, d Data)

// recipes are those of the features preset, on which the others build.
var recipes = map[model.Kind]recipe{
	model.MVGRBM: func(s *Settings, chosen Settings, d Data) {
		if d.Train < fewImages {
			s.Noise = noiseFor(cmp.Or(chosen.Hidden, s.Hidden), d.Image)
		}
	},
	model.MVRBM: func(s *Settings, _ Settings, d Data) {
		s.Hidden, s.Rate, s.Visible = scaled(d.Image, 25.0/28), 0.01, visibleMean
	},
	model.RBM: func(s *Settings, _ Settings, d Data) {
		s.Rate, s.Epochs = 0.02, max(10, epochsFor(3000, s.Batch, d.Train))
	},
	model.IGBRBM: func(s *Settings, _ Settings, d Data) {
		s.Rate, s.Epochs = 0.02, max(10, epochsFor(3000, s.Batch, d.Train))
		s.Noise, s.Variances = 1, variancesLearned
	},
	model.MVIGRBM: func(s *Settings, _ Settings, d Data) {
		s.Hidden, s.Rate, s.Noise, s.Visible = scaled(d.Image, 25.0/28), 0.02, 1, visibleMean
	},
	model.ClassMVRBM: func(s *Settings, _ Settings, d Data) {
		s.asClassifier(d)
		s.Hidden, s.Rate, s.Epochs = data.Size{Rows: 28, Cols: 28}, 0.04, max(40, epochsFor(300_000, 1, d.Train))
	},
	model.ClassRBM: func(s *Settings, _ Settings, d Data) {
		s.asClassifier(d)
		s.Hidden, s.Rate, s.Epochs = data.Size{Rows: 20, Cols: 20}, 0.02, max(20, epochsFor(150_000, 1, d.Train))
	},
}

// defaults returns the settings for the model, preset, seed, holdout and any hidden size of chosen.
func defaults(chosen Settings, d Data) Settings {
	s, d := absentSettings(), d.seenByTop()
	s.KeepsSplit, s.SplitSeed = chosen.KeepsSplit, chosen.SplitSeed
	s.Model, s.Preset, s.Seed, s.Holdout = chosen.Model, chosen.Preset, chosen.Seed, chosen.Holdout
	s.Hidden = scaled(d.Image, 15.0/28) // the MVGRBM paper's 15×15 for 28×28 images, in proportion
	s.Rate, s.Momentum, s.Decay, s.Noise, s.Batch = 0.05, 0.9, 1e-4, 0.3, min(100, d.Train)
	s.Epochs = epochsFor(6000, s.Batch, d.Train)
	if suit := recipes[s.Model]; suit != nil {
		suit(&s, chosen, d)
	}
	if d.multimodal() {
		s.asMultimodal(d)
	}
	if d.findsEdges(d.shape(s)) {
		s.forEdges(d)
	}
	s.applyPreset(chosen, d)
	s.forUnlabelled(chosen, d)
	return s
}

// asMultimodal suits layers of signed features, such as those of super-resolution.
func (s *Settings) asMultimodal(d Data) {
	s.Hidden, s.Noise, s.Rate, s.Schedule, s.Epochs = scaled(d.Image, 2), 0.5, 0.08, scheduleCosine, 30
	if d.shape(*s).VisibleUnits().Bounded() {
		s.Rate = 0.4
	}
}

func (d Data) findsEdges(shape model.Shape) bool {
	return d.Whitening != nil && shape.Centres() && hasNoise(shape)
}

// forEdges suits whitened images. What is left in those is seldom present and then
// strong, and binary hidden units find it if they are seldom on.
func (s *Settings) forEdges(d Data) {
	s.Hidden, s.Sparsity, s.Noise, s.Variances, s.Visible = scaled(d.Image, 2.0/3), 0.03, 0.7, variancesFixed, visibleMean
	s.Rate, s.Momentum, s.Decay, s.Schedule = 0.5, 0.5, 2e-4, scheduleCosine
	s.Epochs = epochsFor(12_000, s.Batch, d.Train)
}

// noiseFor raises σ for a hidden layer of under a fifth of the image. Faint
// directions then count for less in its features, which with few images helps
// 1-NN more than it harms reconstructions.
func noiseFor(hidden, image data.Size) float64 {
	share := float64(hidden.Rows*hidden.Cols) / float64(image.Rows*image.Cols)
	return min(max(math.Floor(0.75/share)/10, 0.3), 0.7)
}

// asClassifier takes two images of each class in a batch, and more decay where
// there are few images to learn from.
func (s *Settings) asClassifier(d Data) {
	s.Batch, s.Schedule = min(max(2*len(d.Classes), 2), 10000), scheduleCosine
	switch {
	case d.Train < fewImages:
		s.Decay = 4e-3
	case d.Train < 4*fewImages:
		s.Decay = 2e-3
	default:
		s.Decay = 1e-3
	}
}

func scaled(image data.Size, by float64) data.Size {
	side := func(n int) int { return min(max(int(math.Round(float64(n)*by)), 1), 128) }
	return data.Size{Rows: side(image.Rows), Cols: side(image.Cols)}
}

// epochsFor returns a round number of epochs that gives about so many steps.
func epochsFor(steps, batch, images int) int {
	epochs := max(float64(steps)/math.Ceil(float64(images)/float64(batch)), 1)
	unit := math.Pow(10, math.Floor(math.Log10(epochs)))
	return int(math.Round(epochs/unit) * unit)
}

package train

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model"
)

// Settings are all that shapes a run, apart from its data. [Table] explains
// each, under the name of its JSON key with - for _. Start from [Resolve], not from a zero value.
type Settings struct {
	Model      model.Kind `json:"model"`
	Preset     string     `json:"preset"`
	Hidden     data.Size  `json:"hidden"`
	Rate       float64    `json:"lr"`
	Momentum   float64    `json:"momentum"`
	Decay      float64    `json:"decay"`
	Batch      int        `json:"batch"`
	CD         int        `json:"cd"`
	Persistent bool       `json:"persistent"`
	Visible    string     `json:"visible"`
	Noise      float64    `json:"noise"`
	Variances  string     `json:"variances"`
	Shift      int        `json:"shift"`
	Schedule   string     `json:"schedule"`
	Epochs     int        `json:"epochs"`
	Seed       uint64     `json:"seed"`
	Holdout    float64    `json:"holdout"`

	// Zero leaves each of these off, and out of the file.
	Terms      int     `json:"terms,omitzero"` // 0 means 1
	Generative float64 `json:"generative,omitzero"`
	LabelGain  int     `json:"label_gain,omitzero"` // 0 means 1
	GainCap    float64 `json:"gain_cap,omitzero"`
	Sparsity   float64 `json:"sparsity,omitzero"`
}

const (
	presetDefault    = "default"
	presetPaper      = "paper"
	presetGenerative = "generative"
	presetAccurate   = "accurate"

	visibleSampled = "sampled"
	visibleMean    = "mean"
	visibleBinary  = "binary"

	variancesFixed   = "fixed"
	variancesLearned = "learned"

	scheduleConstant = "constant"
	scheduleCosine   = "cosine"
)

// Setting describes one field of [Settings]. Flags, controls, validation and
// sweep axes are all made from these.
type Setting struct {
	Name   string // of the flag, and in the run file
	Label  string // for a control
	Symbol string // in the papers; may be empty
	Help   string
	Live   bool // it can change during a run

	Choices  []string // the values that it takes, unless it is a number or a size
	Min, Max float64  // the range of a number, or of a size's sides
	Whole    bool     // no fractions
	Log      bool     // best explored by factors

	// absent is its value in a file that lacks it. For a new setting that must be the
	// value which gives what runs did before it existed.
	absent string
	only   func(model.Shape) bool // the models that use it; nil for all
	value  func(*Settings) value
}

func hasFactors(s model.Shape) bool    { return s.Has("U") }
func takesSparsity(s model.Shape) bool { return s.HiddenUnits().Bounded() && !s.Predicts() }
func hasNoise(s model.Shape) bool      { return s.Has("Sigma") }

var table = []Setting{
	{
		Name: "model", Label: "Model", Help: "which machine to train", Choices: kindNames(),
		absent: "mvgrbm", value: func(s *Settings) value { return word[model.Kind]{&s.Model} },
	},
	{
		Name: "preset", Label: "Preset", Choices: presetNames(),
		Help:   "which defaults to take: our quick ones, the paper's Algorithm 1 with no stabilisers, those that give good samples, or the most accurate",
		absent: "default", value: func(s *Settings) value { return word[string]{&s.Preset} },
	},
	{
		Name: "hidden", Label: "Hidden size", Symbol: "K×L", Live: true, Min: 1, Max: 128, Whole: true,
		Help:   "rows and columns of the hidden layer; a change keeps what was learned",
		absent: "15x15", value: func(s *Settings) value { return size{&s.Hidden} },
	},
	{
		Name: "lr", Label: "Learning rate", Symbol: "α", Live: true, Min: 1e-7, Max: 1000, Log: true,
		Help:   "how far each step follows the gradient",
		absent: "0.05", value: func(s *Settings) value { return number[float64]{&s.Rate} },
	},
	{
		Name: "momentum", Label: "Momentum", Symbol: "λ", Live: true, Max: 0.999,
		Help:   "the share of each step that carries over to the next",
		absent: "0", value: func(s *Settings) value { return number[float64]{&s.Momentum} },
	},
	{
		Name: "decay", Label: "Weight decay", Symbol: "β", Live: true, Max: 1, Log: true,
		Help:   "how hard the weights are pulled towards zero",
		absent: "0", value: func(s *Settings) value { return number[float64]{&s.Decay} },
	},
	{
		Name: "batch", Label: "Batch size", Symbol: "b", Live: true, Min: 1, Max: 10000, Whole: true, Log: true,
		Help:   "images in each step",
		absent: "100", value: func(s *Settings) value { return number[int]{&s.Batch} },
	},
	{
		Name: "cd", Label: "Chain steps", Symbol: "k", Live: true, Min: 1, Max: 100, Whole: true, only: model.Shape.Generates,
		Help:   "Gibbs steps of contrastive divergence",
		absent: "1", value: func(s *Settings) value { return number[int]{&s.CD} },
	},
	{
		Name: "persistent", Label: "Persistent chains", Live: true, Choices: []string{"false", "true"}, only: model.Shape.Generates,
		Help:   "carry the Gibbs chains from step to step, and do not restart them at the data",
		absent: "false", value: func(s *Settings) value { return toggle{&s.Persistent} },
	},
	{
		Name: "visible", Label: "Visible units", Live: true, Choices: []string{visibleSampled, visibleMean, visibleBinary}, only: model.Shape.Generates,
		Help:   "whether the chain draws them or takes their means; draws drown the detail of grey images. binary draws the training images too",
		absent: "sampled", value: func(s *Settings) value { return word[string]{&s.Visible} },
	},
	{
		Name: "generative", Label: "Generative weight", Symbol: "w", Live: true, Max: 100, Log: true, only: model.Shape.Predicts,
		Help:   "how much a classifier also learns the images themselves, so that it can reconstruct and draw them",
		absent: "0", value: func(s *Settings) value { return number[float64]{&s.Generative} },
	},
	{
		Name: "label-gain", Label: "Label gain", Live: true, Min: 1, Max: 1000, Whole: true, Log: true, only: model.Shape.Predicts,
		Help:   "how many times faster than the rest the labels' weights learn",
		absent: "1", value: func(s *Settings) value { return oneOrMore{&s.LabelGain} },
	},
	{
		Name: "terms", Label: "Terms", Symbol: "R", Live: true, Min: 1, Max: 64, Whole: true, Log: true, only: hasFactors,
		Help:   "pairs of U and V that add up to each filter; more are nearer a dense model, and a change keeps what was learned",
		absent: "1", value: func(s *Settings) value { return oneOrMore{&s.Terms} },
	},
	{
		Name: "sparsity", Label: "Sparsity", Live: true, Max: 0.5, only: takesSparsity,
		Help:   "the share of images that each hidden unit should be on for; 0 leaves it free",
		absent: "0", value: func(s *Settings) value { return number[float64]{&s.Sparsity} },
	},
	{
		Name: "gain-cap", Label: "Gain cap", Live: true, Max: 2, only: model.Shape.Linear,
		Help:   "the highest loop gain allowed; below 1 the model stays a distribution, and 0 sets no cap",
		absent: "0", value: func(s *Settings) value { return number[float64]{&s.GainCap} },
	},
	{
		Name: "noise", Label: "Noise", Symbol: "σ", Live: true, Min: 0.05, Max: 3, Log: true, only: hasNoise,
		Help:   "standard deviation of the visible units; detail fainter than this is ignored",
		absent: "0.3", value: func(s *Settings) value { return number[float64]{&s.Noise} },
	},
	{
		Name: "variances", Label: "Variances", Symbol: "Σ, Γ", Live: true, only: hasNoise,
		Choices: []string{variancesFixed, variancesLearned},
		Help:    "whether each Gaussian unit learns its own standard deviation",
		absent:  "fixed", value: func(s *Settings) value { return word[string]{&s.Variances} },
	},
	{
		Name: "shift", Label: "Shift", Live: true, Max: 16, Whole: true,
		Help:   "move each training image at random by up to this many pixels",
		absent: "0", value: func(s *Settings) value { return number[int]{&s.Shift} },
	},
	{
		Name: "schedule", Label: "Schedule", Live: true, Choices: []string{scheduleConstant, scheduleCosine},
		Help:   "keep the rate, or let it fall to zero by the last epoch",
		absent: "constant", value: func(s *Settings) value { return word[string]{&s.Schedule} },
	},
	{
		Name: "epochs", Label: "Epochs", Symbol: "T", Live: true, Max: 1e6, Whole: true, Log: true,
		Help:   "passes through the training images, in all",
		absent: "10", value: func(s *Settings) value { return number[int]{&s.Epochs} },
	},
	{
		Name: "seed", Label: "Seed", Max: 1 << 53, Whole: true,
		Help:   "picks the split, the first weights, the order of images and the noise",
		absent: "1", value: func(s *Settings) value { return number[uint64]{&s.Seed} },
	},
	{
		Name: "holdout", Label: "Hold out", Max: 0.5,
		Help:   "share of the training images to keep back for validation; by default a tenth, up to 5,000 images",
		absent: "0", value: func(s *Settings) value { return number[float64]{&s.Holdout} },
	},
}

func kindNames() []string {
	var names []string
	for _, k := range model.Kinds() {
		names = append(names, string(k))
	}
	return names
}

// Table lists every setting.
func Table() []Setting { return slices.Clone(table) }

// Lookup finds a setting by name.
func Lookup(name string) (Setting, error) {
	var names []string
	for _, s := range table {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Setting{}, refuse("there is no setting %q; there are %s", name, strings.Join(names, ", "))
}

// Applies reports whether the setting has any effect on a kind of model, as the
// papers define it. [Setting.Affects] knows of joint classifiers too.
func (s Setting) Applies(k model.Kind) bool { return s.Affects(Settings{Model: k}) }

// Affects reports whether the setting has any effect on a run with these settings.
func (s Setting) Affects(run Settings) bool { return s.only == nil || s.only(Data{}.shape(run)) }

// Get returns the setting's value as text that Set reads back exactly.
func (s Setting) Get(from Settings) string { return s.value(&from).format() }

// Set reads text into the setting's field, or says what the setting takes.
func (s Setting) Set(in *Settings, text string) error {
	field, advice := s.value(in), ""
	if field.parse(strings.TrimSpace(text), s) {
		return nil
	}
	if _, ok := field.(size); ok {
		advice = sizesFor(strings.TrimSpace(text), s)
	}
	return refuse("%s must be %s, not %q%s", s.Name, s.Range(), text, advice)
}

// Range says in words what values the setting takes.
func (s Setting) Range() string { return s.value(&Settings{}).describe(s) }

// check refuses settings that the table would not have let through.
func (s Settings) check() error {
	for _, row := range table {
		if err := row.Set(&s, row.Get(s)); err != nil {
			return err
		}
	}
	return nil
}

// absentSettings are those of a file that has none.
func absentSettings() Settings {
	var s Settings
	for _, row := range table {
		_ = row.Set(&s, row.absent) // a test tries each
	}
	return s
}

// nonZero returns the fields that are not zero, as choices.
func (s Settings) nonZero() []Choice {
	var choices []Choice
	for _, row := range table {
		if !row.value(&s).zero() {
			choices = append(choices, Choice{row.Name, row.Get(s)})
		}
	}
	return choices
}

// SettingError is a refused setting or value: the caller's mistake, not a failure.
type SettingError struct{ reason string }

func (e *SettingError) Error() string { return e.reason }

func refuse(format string, args ...any) error { return &SettingError{fmt.Sprintf(format, args...)} }

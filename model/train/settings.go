package train

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/data/field"
	"kronoscope/model"
)

// Settings are all that shapes a run, apart from its data. [Table] explains
// each, under the name of its JSON key with - for _. Start from [Resolve], not from a zero value.
type Settings struct {
	Model      model.Kind    `json:"model"`
	Preset     string        `json:"preset"`
	Hidden     data.Size     `json:"hidden"`
	Rate       float64       `json:"lr"`
	Momentum   float64       `json:"momentum"`
	Decay      float64       `json:"decay"`
	Batch      int           `json:"batch"`
	Sampler    model.Sampler `json:"sampler,omitzero"`
	CD         int           `json:"cd"`
	Persistent bool          `json:"persistent"`
	Visible    string        `json:"visible"`
	Noise      float64       `json:"noise"`
	Variances  string        `json:"variances"`
	Shift      int           `json:"shift"`
	Schedule   string        `json:"schedule"`
	Epochs     int           `json:"epochs"`
	Seed       uint64        `json:"seed"`
	Holdout    float64       `json:"holdout"`

	// Zero leaves each of these off, and out of the file.
	Terms        int     `json:"terms,omitzero"` // 0 means 1
	Generative   float64 `json:"generative,omitzero"`
	Guesses      float64 `json:"guesses,omitzero"`
	LabelGain    int     `json:"label_gain,omitzero"` // 0 means 1
	GainCap      float64 `json:"gain_cap,omitzero"`
	Sparsity     float64 `json:"sparsity,omitzero"`
	Restart      float64 `json:"restart,omitzero"`
	Adam         bool    `json:"adam,omitzero"`
	Precondition bool    `json:"precondition,omitzero"`
	Centred      bool    `json:"centred,omitzero"`
	Balance      int     `json:"balance,omitzero"`

	// A run that builds on another keeps that one's split, and its own seed then picks all else. [Origin.Resolve] sets these.
	KeepsSplit bool   `json:"keeps_split,omitzero"`
	SplitSeed  uint64 `json:"split_seed,omitzero"`
}

// The values of [Settings.Preset].
const (
	PresetDefault    = "default"
	PresetFeatures   = "features"
	PresetPaper      = "paper"
	PresetGenerative = "generative"
	PresetAccurate   = "accurate"
)

const (
	visibleSampled = "sampled"
	visibleMean    = "mean"
	visibleBinary  = "binary"

	variancesFixed   = "fixed"
	variancesLearned = "learned"

	scheduleConstant = "constant"
	scheduleCosine   = "cosine"
)

// Setting is a row of the table: all that the program knows of one field of [Settings].
// Its flag, knob, validation, sweep axis, table column and place in a copied command are made from this.
type Setting struct {
	Name      string // of the flag, and in the run file
	Label     string // for a control
	Short     string // for a mark on a curve; empty if Name will do
	Symbol    string // may be empty
	OwnSymbol bool   // the symbol is ours, and in neither paper
	Help      string

	Live    bool // it can change during a run
	Remakes bool // a change alters the model at once, and not only the steps that follow
	Lossy   bool // lowering it discards weights, so its slider acts only when let go
	Log     bool // best explored by factors
	Goal    bool // it says what is wanted and not how to get it, so a search leaves it as it is

	field.Domain                   // the values that it takes; filled in from its field
	Slider       Slider            // zero for none
	Note         func(*Run) string // says under the knob what the value comes to; nil or "" for nothing
	Search       Search

	field func(*Settings) field.Field
	// absent is its value in a file that lacks it. For a new setting that must be the
	// value which gives what runs did before it existed.
	absent   string
	optional bool                   // most runs leave it at absent, and a copied command then omits it
	only     func(model.Shape) bool // the models that use it; nil for all
	ofChains bool                   // it is idle under a sampler that runs none
	ofAdam   bool                   // likewise without Adam
	sweep    Spread                 // what to suggest for a sweep; nil for its choices, or for multiples of its value
}

// Slider is the useful part of a number's range. A typed value may go beyond it.
type Slider struct {
	Min, Max float64
	Log      bool // equal distances are equal ratios; Min must be positive
}

// Search says which searches for good settings vary a setting, and how.
type Search struct {
	Features   bool   // those that rank by error or accuracy
	Likelihood bool   // those that rank by likelihood
	Ends       Spread // those of its range; nil for the ends of [Setting.Around]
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

// Is reports whether s is one of these settings.
func (s Setting) Is(settings ...Setting) bool { return Choice{Name: s.Name}.Is(settings...) }

// Applies reports whether the setting has any effect on a run with these settings.
func (s Setting) Applies(run Settings) bool {
	return (s.only == nil || s.only(Data{}.shape(run))) && (!s.ofChains || run.Sampler.RunsChains()) && (!s.ofAdam || run.Adam)
}

// Get returns the setting's value as text that Set reads back exactly.
func (s Setting) Get(from Settings) string { return s.field(&from).Get() }

// Number returns the setting's value, or 0 if that is not a number.
func (s Setting) Number(from Settings) float64 {
	v, _ := strconv.ParseFloat(s.Get(from), 64)
	return v
}

// Set reads text into the setting's field, or says what the setting takes.
func (s Setting) Set(in *Settings, text string) error {
	if n, err := strconv.Atoi(strings.TrimSpace(text)); s.Size && err == nil { // it could count either units or rows
		return refuse("%s must be %s, not %q%s", s.Name, s.Takes, text, sizesFor(n, int(s.Max)))
	}
	if err := s.field(in).Set(s.Name, text); err != nil {
		return refuse("%v", err)
	}
	return nil
}

// To returns the choice of a value for the setting.
func (s Setting) To(value string) Choice { return Choice{s.Name, value} }

// ToNumber is To for a number.
func (s Setting) ToNumber(v float64) Choice { return s.To(field.FormatNumber(v)) }

// From returns the choice of the value that the setting has in these settings.
func (s Setting) From(settings Settings) Choice { return s.To(s.Get(settings)) }

// check refuses settings that the table would not have let through.
func (s Settings) check() error {
	for _, row := range table {
		if err := row.Set(&s, row.Get(s)); err != nil {
			return err
		}
	}
	return nil
}

// checkModel refuses settings that make no model of the data, or one that their sampler cannot train.
func (s Settings) checkModel(d Data) error {
	shape := d.shape(s)
	if err := cmp.Or(shape.Check(), s.Sampler.Check(shape, s.Variances == variancesLearned)); err != nil {
		return refuse("%v", err)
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
		if !row.field(&s).IsZero() {
			choices = append(choices, row.From(s))
		}
	}
	return choices
}

// SettingError is a refused setting or value: the caller's mistake, not a failure.
type SettingError struct{ reason string }

func (e *SettingError) Error() string { return e.reason }

func refuse(format string, args ...any) error { return &SettingError{fmt.Sprintf(format, args...)} }

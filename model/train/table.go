package train

import (
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/data/field"
	"kronoscope/model"
)

// The table of settings: a row for each field of [Settings], in the order of the flags and the knobs.
// Code names a setting by its row, as in Rate.ToNumber(0.01) or choice.Is(Epochs).
var (
	Model = row(Setting{
		Name: "model", Label: "Model", Goal: true,
		Help:   "which machine to train",
		absent: "mvgrbm", field: func(s *Settings) field.Field { return field.Choice(&s.Model, model.Kinds()...) },
	})
	Preset = row(Setting{
		Name: "preset", Label: "Preset", Goal: true,
		Help: "which defaults to take: a good model of the images, the same with more time (generative), " +
			"the best reconstructions and features, the paper's Algorithm 1, or the most accurate classifier",
		absent: "default", field: func(s *Settings) field.Field { return field.Choice(&s.Preset, presetNames()...) },
	})
	Hidden = row(Setting{
		Name: "hidden", Label: "Hidden size", Symbol: "K×L", Live: true, Remakes: true, Lossy: true,
		Help:   "rows and columns of the hidden layer; a change keeps what was learned",
		absent: "15x15", field: func(s *Settings) field.Field { return data.SizeField(&s.Hidden, "KxL", 128) },
		Slider: Slider{Min: 1, Max: 64}, Search: Search{Features: true, Likelihood: true},
	})
	Rate = row(Setting{
		Name: "lr", Label: "Learning rate", Symbol: "α", Short: "rate", Live: true, Log: true,
		Help:   "how far each step follows the gradient",
		absent: "0.05", field: func(s *Settings) field.Field { return field.Number(&s.Rate, 1e-7, 1000) },
		Slider: Slider{Min: 1e-5, Max: 100, Log: true}, Note: rateNote,
		sweep: multiples(0.1, 0.3, 1, 3, 10), Search: Search{Features: true, Likelihood: true},
	})
	Momentum = row(Setting{
		Name: "momentum", Label: "Momentum", Symbol: "λ", Live: true,
		Help:   "the share of each step that carries over to the next",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Momentum, 0, 0.999) },
		Slider: Slider{Max: 0.99}, sweep: exactly(0, 0.5, 0.9, 0.99),
	})
	Decay = row(Setting{
		Name: "decay", Label: "Weight decay", Symbol: "β", Live: true, Log: true,
		Help:   "how hard the weights are pulled towards zero",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Decay, 0, 1) },
		Slider: Slider{Min: 1e-7, Max: 0.1, Log: true}, sweep: exactly(0, 1e-4, 1e-3, 1e-2, 0.1),
		Search: Search{Features: true, Likelihood: true, Ends: multiples(0.1, 10)},
	})
	Batch = row(Setting{
		Name: "batch", Label: "Batch size", Symbol: "b", Live: true, Log: true,
		Help:   "images in each step",
		absent: "100", field: func(s *Settings) field.Field { return field.Number(&s.Batch, 1, 10000) },
		Slider: Slider{Min: 1, Max: 1000, Log: true},
	})
	Sampler = row(Setting{
		Name: "sampler", Label: "Sampler", Live: true, optional: true, only: hasChoiceOfSamplers,
		Help:   "how each step finds what the model itself expects: by Gibbs chains or, for MVGRBM, exactly and with no chain",
		absent: "gibbs", field: func(s *Settings) field.Field { return field.Choice(&s.Sampler, model.Samplers()...) },
	})
	CD = row(Setting{
		Name: "cd", Label: "Chain steps", Symbol: "k", Live: true, only: model.Shape.Generates, ofChains: true,
		Help:   "Gibbs steps of contrastive divergence",
		absent: "1", field: func(s *Settings) field.Field { return field.Number(&s.CD, 1, 100) },
		Slider: Slider{Min: 1, Max: 20}, sweep: exactly(1, 2, 5), Search: Search{Likelihood: true, Ends: multiples(1, 3)},
	})
	Persistent = row(Setting{
		Name: "persistent", Label: "Persistent chains", Live: true, only: model.Shape.Generates, ofChains: true,
		Help:   "carry the Gibbs chains from step to step, and do not restart them at the data",
		absent: "false", field: func(s *Settings) field.Field { return field.Switch(&s.Persistent) },
	})
	Restart = row(Setting{
		Name: "restart", Label: "Chain restarts", Live: true, optional: true, only: model.Shape.Centres,
		Help:   "the share of persistent chains that start again at a training image in each step, so that they miss no narrow mode",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Restart, 0, 1) },
	})
	Adam = row(Setting{
		Name: "adam", Label: "Adam", Live: true, optional: true,
		Help:   "divide each weight's gradient by its own usual size, so that every weight moves at about the learning rate",
		absent: "false", field: func(s *Settings) field.Field { return field.Switch(&s.Adam) },
	})
	Precondition = row(Setting{
		Name: "precondition", Label: "Preconditioner", Live: true, optional: true, only: hasFactors, ofAdam: true,
		Help:   "under Adam, even out the directions in which U and V move, so that faint patterns are learned as fast as strong ones",
		absent: "false", field: func(s *Settings) field.Field { return field.Switch(&s.Precondition) },
	})
	Centred = row(Setting{
		Name: "centred", Label: "Centred gradient", Live: true, optional: true, only: model.Shape.Centres,
		Help:   "let the weights learn how units vary together, and leave the units' means to the biases",
		absent: "false", field: func(s *Settings) field.Field { return field.Switch(&s.Centred) },
	})
	Balance = row(Setting{
		Name: "balance", Label: "Balancing chains", Live: true, optional: true, only: model.Shape.Centres,
		Help:   "after the last step, anneal so many chains and move the biases until the samples have the data's proportions; 0 for none",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Balance, 0, 100_000) },
	})
	Visible = row(Setting{
		Name: "visible", Label: "Visible units", Live: true, only: model.Shape.Generates, ofChains: true,
		Help: "whether the chain draws them or takes their means; draws drown the detail of grey images. binary " +
			"draws the training images too",
		absent: "sampled", field: func(s *Settings) field.Field {
			return field.Choice(&s.Visible, visibleSampled, visibleMean, visibleBinary)
		},
	})
	Generative = row(Setting{
		Name: "generative", Label: "Generative weight", Symbol: "w", OwnSymbol: true,
		Live: true, Log: true, Goal: true, optional: true, only: model.Shape.Predicts,
		Help:   "how much a classifier also learns the images themselves, so that it can reconstruct and draw them",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Generative, 0, 100) },
		Slider: Slider{Max: 1}, Note: generativeNote, sweep: exactly(0, 0.05, 0.2, 1),
	})
	Guesses = row(Setting{
		Name: "guesses", Label: "Weight of guesses", Live: true, optional: true, only: model.Shape.Predicts,
		Help:   "how much a classifier learns from its own sure guesses at images that have no label",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Guesses, 0, 10) },
		sweep: exactly(0, 0.3, 1, 3),
	})
	LabelGain = row(Setting{
		Name: "label-gain", Label: "Label gain", Live: true, Log: true, optional: true, only: model.Shape.Predicts,
		Help:   "how many times faster than the rest the labels' weights learn",
		absent: "1", field: func(s *Settings) field.Field { return oneOrMore(&s.LabelGain, 1000) },
		Slider: Slider{Min: 1, Max: 1000, Log: true},
	})
	Terms = row(Setting{
		Name: "terms", Label: "Terms", Symbol: "R", OwnSymbol: true,
		Live: true, Remakes: true, Lossy: true, Log: true, optional: true, only: hasFactors,
		Help:   "pairs of U and V that add up to each filter; more are nearer a dense model, and a change keeps what was learned",
		absent: "1", field: func(s *Settings) field.Field { return oneOrMore(&s.Terms, 64) },
		Slider: Slider{Min: 1, Max: 16}, sweep: exactly(1, 2, 4, 8), Search: Search{Likelihood: true, Ends: multiples(1, 4)},
	})
	Sparsity = row(Setting{
		Name: "sparsity", Label: "Sparsity", Live: true, optional: true, only: takesSparsity,
		Help:   "the share of images that each hidden unit should be on for; 0 leaves it free",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Sparsity, 0, 0.5) },
		Slider: Slider{Max: 0.5}, Note: sparsityNote,
		sweep: exactly(0, 0.05, 0.1, 0.2), Search: Search{Likelihood: true},
	})
	GainCap = row(Setting{
		Name: "gain-cap", Label: "Gain cap", Live: true, optional: true, only: model.Shape.Linear,
		Help:   "the highest loop gain allowed; below 1 the model stays a distribution, and 0 sets no cap",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.GainCap, 0, 2) },
		Note: gainCapNote, sweep: exactly(0.9, 0.99, 0.999), Search: Search{Likelihood: true, Ends: exactly(0.99, 0.9999)},
	})
	Noise = row(Setting{
		Name: "noise", Label: "Noise", Symbol: "σ", Live: true, Remakes: true, Log: true, only: hasNoise,
		Help:   "standard deviation of the visible units; detail fainter than this is ignored",
		absent: "0.3", field: func(s *Settings) field.Field { return field.Number(&s.Noise, 0.05, 3) },
		Slider: Slider{Min: 0.05, Max: 3, Log: true}, Search: Search{Features: true, Likelihood: true, Ends: multiples(0.5, 3)},
	})
	Variances = row(Setting{
		Name: "variances", Label: "Variances", Symbol: "Σ, Γ", Live: true, only: hasNoise,
		Help:   "whether each Gaussian unit learns its own standard deviation",
		absent: "fixed", field: func(s *Settings) field.Field { return field.Choice(&s.Variances, variancesFixed, variancesLearned) },
	})
	Shift = row(Setting{
		Name: "shift", Label: "Shift", Live: true,
		Help:   "move each training image at random by up to this many pixels",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Shift, 0, 16) },
		sweep: exactly(0, 1, 2), Search: Search{Features: true},
	})
	Schedule = row(Setting{
		Name: "schedule", Label: "Schedule", Live: true,
		Help:   "keep the rate, or let it fall to zero by the last epoch",
		absent: "constant", field: func(s *Settings) field.Field { return field.Choice(&s.Schedule, scheduleConstant, scheduleCosine) },
	})
	Epochs = row(Setting{
		Name: "epochs", Label: "Epochs", Symbol: "T", Live: true, Log: true, Goal: true,
		Help:   "passes through the training images, in all",
		absent: "10", field: func(s *Settings) field.Field { return field.Number(&s.Epochs, 0, 1e6) },
	})
	Seed = row(Setting{
		Name: "seed", Label: "Seed", Goal: true,
		Help:   "picks the split, the first weights, the order of images and the noise",
		absent: "1", field: func(s *Settings) field.Field { return field.Number(&s.Seed, 0, 1<<53) },
	})
	Holdout = row(Setting{
		Name: "holdout", Label: "Hold out", Goal: true,
		Help:   "share of the training images to keep back for validation; by default a tenth, up to 5,000 images",
		absent: "0", field: func(s *Settings) field.Field { return field.Number(&s.Holdout, 0, 0.5) },
	})
)

var table []Setting

// row adds a setting to the table.
func row(s Setting) Setting {
	s.Domain = s.field(&Settings{}).Domain
	table = append(table, s)
	return s
}

func hasFactors(s model.Shape) bool    { return s.Has("U") }
func takesSparsity(s model.Shape) bool { return s.HiddenUnits().Bounded() && !s.Predicts() }
func hasNoise(s model.Shape) bool      { return s.Has("Sigma") }

func hasChoiceOfSamplers(s model.Shape) bool {
	s.Hidden = data.Size{} // a limit on size is a reason to refuse a sampler, and not to hide it
	return slices.ContainsFunc(model.Samplers()[1:], func(other model.Sampler) bool { return other.Check(s, false) == nil })
}

func rateNote(r *Run) string {
	if r.Settings.Schedule == scheduleConstant {
		return ""
	}
	return fmt.Sprintf("α is now %v, on the %s schedule", twoDigits(r.Rate()), r.Settings.Schedule)
}

func generativeNote(r *Run) string {
	if r.Settings.Generative == 0 {
		return "it only classifies"
	}
	return "it also reconstructs and draws"
}

func sparsityNote(r *Run) string {
	if r.Settings.Sparsity == 0 {
		return "off: units are as busy as they like"
	}
	return fmt.Sprintf("each unit on for %.3g%% of images", 100*r.Settings.Sparsity)
}

func gainCapNote(r *Run) string {
	switch limit := r.Settings.GainCap; {
	case limit == 0:
		return "off; 0.999 lets it draw samples"
	case limit >= 1:
		return "too high to keep it a distribution"
	}
	return "it stays a distribution"
}

package teach

import (
	"fmt"
	"math"
	"slices"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// A Step is the next step of a run, to be pictured a stage at a time.
type Step struct {
	*model.Trace
	run    *train.Run // once the step has been taken
	number int64      // counted from 1
	shape  model.Shape
	absent string // why there is no trace, if so

	dataShift, modelShift float64
}

func newStep(from *train.Run, take func() (*model.Trace, *train.Run, error)) *Step {
	trace, after, err := take()
	switch {
	case err != nil:
		return &Step{absent: words.Sentence(err.Error())}
	case trace == nil:
		return &Step{absent: "This run has no step left to take."}
	}
	s := &Step{Trace: trace, run: after, number: from.Step + 1, shape: trace.Before.Shape()}
	if s.End != nil {
		s.dataShift, s.modelShift = s.shift(s.Images, s.Positive, 1), s.shift(s.End, s.Negative, -1)
	}
	return s
}

// A Stage is one part of a step.
type Stage struct {
	Name  string // one word, for lessons
	Title string
	draw  func(*Step) described
}

// ContrastiveStages are those of contrastive divergence.
var ContrastiveStages = []Stage{
	{"data", "The data", (*Step).drawData},
	{"hidden", "The hidden sample", (*Step).drawHidden},
	{"reconstruction", "The reconstruction", (*Step).drawReconstruction},
	{"positive", "Positive statistics", (*Step).drawPositive},
	{"negative", "Positive and negative statistics", (*Step).drawNegative},
	{"difference", "Their difference", (*Step).drawDifference},
	{"filters", "The changed filters", (*Step).drawFilters},
}

var classifierStages = []Stage{
	ContrastiveStages[0],
	{"guesses", "The guesses", (*Step).drawGuesses},
	{"gradient", "The gradient", (*Step).drawGradient},
	ContrastiveStages[len(ContrastiveStages)-1],
}

var exactStages = []Stage{
	ContrastiveStages[0],
	{"gradient", "The exact gradient", (*Step).drawExactGradient},
	ContrastiveStages[len(ContrastiveStages)-1],
}

// Stages lists those that this step has.
func (s *Step) Stages() []Stage {
	switch {
	case s == nil || s.Trace == nil || s.End != nil:
		return ContrastiveStages
	case s.shape.Predicts():
		return classifierStages
	}
	return exactStages
}

// Draw pictures a stage, or the last if there are fewer. The step may be nil.
func (s *Step) Draw(stage int) picture.Titled {
	if s == nil {
		return Unavailable("One step", "Working out the next step…")
	} else if s.Trace == nil {
		return Unavailable("One step", s.absent)
	}
	stages := s.Stages()
	stage = min(stage, len(stages)-1)
	drawn := stages[stage].draw(s)
	drawn.text = aboutTop(s.run) + drawn.text
	return picture.Titled{
		Title:   fmt.Sprintf("Step %s, stage %d of %d: %s", words.Count(int(s.number)), stage+1, len(stages), stages[stage].Title),
		Picture: drawn,
	}
}

// The most images of a batch that are pictured, and the least.
const mostShown, leastShown = 24, 6

func (s *Step) pixels() int {
	return max(s.shape.Channels, 1) * s.shape.Image.Rows * s.shape.Image.Cols
}
func (s *Step) units() int { return s.shape.Hidden.Rows * s.shape.Hidden.Cols }
func (s *Step) batch() int { return len(s.Images) / s.pixels() }

func (s *Step) hiddenOf(layers []float32, i int) picture.Matrix {
	return picture.Matrix{Rows: s.shape.Hidden.Rows, Cols: s.shape.Hidden.Cols, Data: layers[i*s.units():][:s.units()]}
}

func (s *Step) imageRow(label string) picture.GalleryRow {
	return picture.GalleryRow{Label: label, Signed: s.shape.Signed || s.shape.Channels > 1 && !s.shape.Colour}
}

func (s *Step) hiddenRow(label string) picture.GalleryRow {
	return picture.GalleryRow{Label: label, Signed: !s.shape.HiddenUnits().Bounded(), Scale: picture.Chances}
}

// gallery shows the first cases of the batch, with these matrices for each.
func (s *Step) gallery(column func(i int) []picture.Matrix, rows ...picture.GalleryRow) picture.Gallery {
	g := picture.Gallery{Rows: rows, Least: leastShown}
	for i := range min(s.batch(), mostShown) {
		g.Columns = append(g.Columns, picture.GalleryColumn{Images: column(i)})
	}
	return g
}

func (s *Step) drawData() described {
	g := s.gallery(func(i int) []picture.Matrix { return []picture.Matrix{nthImage(s.shape, s.Images, i)} }, s.imageRow(""))
	g.Least = 0
	text := fmt.Sprintf("The next step learns from a batch of %s training images.", words.Count(s.batch()))
	if s.run.Settings.Visible == "binary" && drawsPixels(s.shape) && s.run.Shape().Layers() == 1 {
		text += " A visible unit is on or off, so each grey pixel is drawn afresh as black or white: the lighter, the likelier white."
	}
	if len(g.Columns) < s.batch() {
		text += fmt.Sprintf(" These are the first %d.", len(g.Columns))
	}
	return described{text, g}
}

func (s *Step) drawHidden() described {
	means, text := "chances", "Each image goes up through the weights, which gives every hidden unit a chance of being on. "+
		"A coin is then tossed for each unit: yellow is on, and purple is off."
	if !s.shape.HiddenUnits().Bounded() {
		means, text = "means", "Each image goes up through the weights, which gives every hidden unit a mean. "+
			"Gaussian noise is then added to each."
	}
	start := "data"
	if !slices.Equal(s.Start, s.Images) {
		start = "chain"
		text = "These chains are persistent: they start where the last step left them, and not at the data. " + text
	}
	return described{text, s.gallery(func(i int) []picture.Matrix {
		return []picture.Matrix{nthImage(s.shape, s.Start, i), s.hiddenOf(s.HiddenMeans, i), s.hiddenOf(s.HiddenDraw, i)}
	}, s.imageRow(start), s.hiddenRow(means), s.hiddenRow("sample"))}
}

func (s *Step) drawReconstruction() described {
	text := "The hidden sample comes back down through the same weights, and makes the model's own version of each image."
	if k := s.run.Settings.CD; k > 1 {
		text += fmt.Sprintf(" The chain goes up and down %d times in all, and this is where it ends.", k)
	}
	return described{text, s.gallery(func(i int) []picture.Matrix {
		return []picture.Matrix{nthImage(s.shape, s.Start, i), s.hiddenOf(s.HiddenDraw, i), nthImage(s.shape, s.End, i)}
	}, s.imageRow("start"), s.hiddenRow("sample"), s.imageRow("model"))}
}

func (s *Step) drawPositive() described {
	return described{"On the data: how strongly each pixel and each hidden unit are on together, averaged over the batch." +
		s.aboutCentring() + s.aboutFactors() +
		" Adding this would lower the energy of the real images" + s.byAmount(-s.dataShift), s.arrays(s.Positive, s.Negative)}
}

func (s *Step) drawNegative() described {
	return described{"On the right are the same averages on the model's own images, on the same scale." + s.aboutFactors() +
		" Subtracting those raises the energy of what the model made up" + s.byAmount(s.modelShift), s.bothPhases()}
}

// byAmount ends a sentence with how far the energy goes, unless a step at the run's rate would overshoot.
// Under Adam or centring, no step is the rate times these statistics.
func (s *Step) byAmount(shift float64) string {
	if !(shift > 0) || s.run.Settings.Adam || s.aboutCentring() != "" {
		return "."
	}
	return ": by " + words.Number(shift, 3) + " on average, at this rate."
}

func (s *Step) aboutCentring() string {
	if !s.run.Settings.Centred || !s.shape.Centres() {
		return ""
	}
	return " The gradient is centred: for the weights, each counts only as far as it is above or below its mean."
}

func (s *Step) aboutFactors() string {
	if s.shape.Has("W") {
		return ""
	}
	return " Each weight of U and V sums the pairs that share it."
}

// difference is the positive statistics less the negative.
func (s *Step) difference() []model.Array {
	arrays := slices.Clone(s.Positive)
	for i, a := range arrays {
		arrays[i].Values = picture.Difference(a.Values, s.Negative[i].Values)
	}
	return arrays
}

// Disagreement is the size of the weights' difference beside that of their positive statistics, or NaN.
func (s *Step) Disagreement() float64 {
	if s.Trace == nil || s.End == nil {
		return math.NaN()
	}
	return picture.Norm(s.difference()[0].Values) / picture.Norm(s.Positive[0].Values)
}

func (s *Step) drawDifference() described {
	text := fmt.Sprintf("Positive less negative: orange where the data has more, and blue where the model has. "+
		"For %s it is %.0f%% of the size of the positive statistics. ",
		s.Positive[0].Name, 100*s.Disagreement())
	switch {
	case s.shape.Predicts():
		text += fmt.Sprintf("This classifier adds %g times this to the exact gradient for its labels.", s.run.Settings.Generative)
	case s.run.Settings.Sparsity > 0:
		text += "With the pull of sparsity on the hidden biases, this is the gradient."
	default:
		text += "This is the gradient that the step follows."
	}
	return described{text, s.arrays(s.difference(), nil)}
}

func (s *Step) drawGuesses() described {
	classes := s.run.Data.Classes
	g := s.gallery(func(i int) []picture.Matrix { return []picture.Matrix{nthImage(s.shape, s.Images, i)} }, s.imageRow(""))
	chances := s.Before.Classify(s.Images[:len(g.Columns)*s.pixels()])
	for i := range g.Columns {
		p, label := chances[i*len(classes):][:len(classes)], s.Labels[i]
		if label == data.NoLabel {
			g.Columns[i].Caption = "no label"
			continue
		}
		g.Columns[i].Caption, g.Columns[i].Wrong = fmt.Sprintf("%.0f%% · %s", 100*p[label], classes[label]), p[label] < slices.Max(p)
	}
	g.Least = 0
	return described{"This model learns only to classify, so it has no chain, no hidden sample and no reconstruction. " +
		"It works out exactly the probability of each image's true class, which is under the image.", g}
}

func (s *Step) drawGradient() described {
	return described{"The gradient says how to change each weight so that the true classes become more probable. " +
		"The images that it got wrong count most.", s.arrays(s.Gradient, nil)}
}

func (s *Step) drawExactGradient() described {
	return described{
		"This model is one Gaussian, so what it expects is worked out exactly, with no chain and no samples. " +
			"The gradient is the batch's statistics less those: orange where the data has more, and blue where the model has.",
		s.arrays(s.Gradient, nil),
	}
}

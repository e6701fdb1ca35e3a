package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/lesson"
)

// pickers choose the data and the model. A change of either starts a new run.
type pickers struct {
	w       *window
	content fyne.CanvasObject

	data, model         *control.Picker
	dataNote, modelNote *control.Text
	modelName           *control.Text

	serial int // of the run that the options were made for
	shape  model.Shape
}

func newPickers(w *window) *pickers {
	p := &pickers{w: w, dataNote: control.NewCaption(""), modelNote: control.NewCaption("")}
	p.modelName = control.NewText("")
	p.dataNote.Ems, p.modelNote.Ems, p.modelName.Ems = 8, 8, 8
	p.data, p.model = w.kit.NewChoicePicker(), w.kit.NewChoicePicker()
	p.content = control.Column(10,
		w.lessons.MayHide(control.Column(4, control.NewText("Data"), w.kit.Help.On(p.data, "The images to learn from. You can also drop "+
			"a file or a folder on the window. A change starts a new run, and this one is kept."), p.dataNote), lesson.Data),
		w.lessons.MayHide(control.Column(4,
			w.kit.Help.Term(p.modelName, p.modelName,
				"What kind of RBM this is: a dense or a matrix model, with binary or Gaussian units."),
			w.kit.Help.On(p.model, "The machine to train, with its number of parameters. A change starts a new run, and this one is kept."),
			p.modelNote), train.Model.Name),
	)
	return p
}

func (p *pickers) update() {
	s := p.w.session
	r := s.Run()
	if shape := r.Model.Shape(); s.Serial() != p.serial || shape != p.shape {
		if s.Serial() != p.serial {
			p.listData(r)
		}
		p.serial, p.shape = s.Serial(), shape
		p.listModels()
		p.describeModel()
	}
	control.SetEnabled(p.model, s.Data() != nil)
	if task := s.Jobs.Task(); task == nil || task.Saving { // meanwhile they show what is on its way
		p.data.Display(r.Data.Name)
		p.model.Display(modelOption(p.shape.Top()))
	}
}

func (p *pickers) listData(r *train.Run) {
	if r.Data.Kind.Upscales() {
		p.listPhotographs(r)
		return
	}
	var choices []control.Choice
	add := func(name string, source data.Source) {
		choices = append(choices, p.dataChoice(name, func() { p.w.session.Load(source) }))
	}
	for _, entry := range data.Catalogue() {
		if entry.Embedded || entry.Cached {
			add(entry.Title, data.Source{Data: entry.Name})
		}
	}
	if !slices.ContainsFunc(choices, func(c control.Choice) bool { return c.Label == r.Data.Name }) {
		add(r.Data.Name, r.Data.Source)
	}
	p.data.SetChoices(append(choices,
		control.Choice{Label: "A file…", Pick: p.w.files.askDataFile},
		control.Choice{Label: "A folder…", Pick: p.w.files.askDataFolder},
	))

	p.dataNote.Set(fmt.Sprintf("%s to train on · %d×%d · %s", words.Count(r.Data.Train), r.Data.Image.Rows, r.Data.Image.Cols,
		words.Classes(r.Data.Classes)))
}

// dataChoice loads the data of that name. If the run has it already, any other that is on its way is given up.
func (p *pickers) dataChoice(name string, load func()) control.Choice {
	return control.Choice{Label: name, Pick: func() {
		s := p.w.session
		if s.Run().Data.Name != name || s.Data() == nil {
			load()
			return
		}
		kind := s.ChosenModel()
		s.Stay()
		p.chooseModel(kind)
	}}
}

func (p *pickers) chooseModel(kind model.Kind) {
	if s := p.w.session; s.Preparing() || kind != s.ChosenModel() {
		p.w.report(s.Restart(train.Model.To(string(kind))))
	}
}

// listModels gives the run's model with its size, and each other with the size that it would start at.
func (p *pickers) listModels() {
	var choices []control.Choice
	for _, kind := range model.Kinds() {
		choice := control.Choice{Label: kind.Title() + " · not for this data", Group: purposes[len(purposes)-1]}
		if kind == p.shape.Kind {
			choice = modelChoice(p.shape.Top())
		} else if shape, err := p.w.session.ShapeAs(kind); err == nil {
			choice = modelChoice(shape.Top())
		}
		choice.Pick = func() { p.chooseModel(kind) }
		choices = append(choices, choice)
	}
	slices.SortStableFunc(choices, func(a, b control.Choice) int {
		return slices.Index(purposes, a.Group) - slices.Index(purposes, b.Group)
	})
	if p.shape.CheckBearsLayer() == nil {
		choices = append(choices, control.Choice{
			Label: "Add a layer", Note: " · a further model of this one's hidden units", Group: "To go deeper", Pick: p.w.addLayer,
		})
	}
	p.model.SetChoices(choices)
}

func (p *pickers) describeModel() {
	if n := p.shape.Layers(); n > 1 {
		top := p.shape.Top()
		p.modelName.Set(fmt.Sprintf("Layer %d: %s", n, inPlainWords(top)))
		p.modelNote.Set(fmt.Sprintf("%s weights, on %s fixed units", words.Count(top.Weights()), words.Size(top.Image)))
		return
	}
	p.modelName.Set("Model: " + inPlainWords(p.shape))
	if p.shape.Predicts() {
		p.modelNote.Set(fmt.Sprintf("%s weights to pixels; %s to classes",
			words.Count(p.shape.Weights()), words.Count(p.shape.Classes*p.shape.Hidden.Rows*p.shape.Hidden.Cols)))
		return
	}
	other, form := p.shape.DenseWeights(), "it were dense"
	if p.shape.Has("W") {
		other, form = p.shape.FactoredWeights(), "it had U and V"
	}
	p.modelNote.Set(fmt.Sprintf("%s weights; %s if %s", words.Count(p.shape.Weights()), words.Count(other), form))
}

// inPlainWords says what a model is, for those who do not know its initials.
func inPlainWords(shape model.Shape) string {
	coupling := "matrix"
	if shape.Has("W") {
		coupling = "dense"
	}
	switch {
	case shape.Predicts():
		return coupling + " classifier"
	case shape.Linear():
		return coupling + ", Gaussian units"
	case shape.VisibleUnits().Bounded():
		return coupling + ", binary units"
	}
	return coupling + ", Gaussian pixels"
}

// purposes head the groups of the list of models.
var purposes = []string{
	"To copy and compress images", "To make up black and white images", "To make up grey images, and find edges",
	"To name an image's class", "Others",
}

func modelChoice(shape model.Shape) control.Choice {
	c := control.Choice{Label: modelOption(shape), Group: purposes[2], Note: " · small: weights for rows and columns"}
	switch {
	case shape.Predicts():
		c.Group = purposes[3]
	case shape.Linear():
		c.Group = purposes[0]
	case shape.VisibleUnits().Bounded():
		c.Group = purposes[1]
	}
	if shape.Has("W") {
		c.Note = " · large: a weight for every pixel"
	}
	return c
}

func modelOption(shape model.Shape) string {
	count := words.Count(shape.Parameters())
	if thousands := (shape.Parameters() + 500) / 1000; thousands >= 10 { // or the sidebar would cut it
		count = words.Count(thousands) + "k"
	}
	return fmt.Sprintf("%s · %s params", shape.Kind.Title(), count)
}

// listPhotographs offers what a run of super-resolution can learn from.
func (p *pickers) listPhotographs(r *train.Run) {
	const embedded = "embedded photographs"
	s, folder := p.w.session, r.Data.Source.Data
	choices := []control.Choice{p.dataChoice(embedded, func() { s.LoadPhotographs("") })}
	if r.Data.Name != embedded {
		choices = append(choices, p.dataChoice(r.Data.Name, func() { s.LoadPhotographs(folder) }))
	}
	ask := control.Choice{Label: "A folder of photographs…", Pick: func() { p.w.kit.Files.AskFolder(s.LoadPhotographs) }}
	p.data.SetChoices(append(choices, ask))
	p.dataNote.Set(words.Count(r.Data.Train) + " patches · five layers of 10×10")
}

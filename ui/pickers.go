package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/runplot"
	"kronoscope/ui/internal/teach/lesson"
	"kronoscope/ui/internal/words"
)

// pickers choose the data and the model. A change of either starts a new run.
type pickers struct {
	w       *window
	content fyne.CanvasObject

	data, model         *control.Picker
	dataNote, modelNote *control.Text
	modelName           *control.Text
	dataActions         []func() // for each option of the data picker

	serial int // of the run that the options were made for
	shape  model.Shape
}

func newPickers(w *window) *pickers {
	p := &pickers{w: w, dataNote: control.NewCaption(""), modelNote: control.NewCaption("")}
	p.modelName = control.NewText("")
	p.dataNote.Ems, p.modelNote.Ems, p.modelName.Ems = 8, 8, 8
	p.data = w.kit.NewPicker(nil, func(string) { p.dataActions[p.data.SelectedIndex()]() })
	p.model = w.kit.NewPicker(nil, func(string) {
		if kind := model.Kinds()[p.model.SelectedIndex()]; kind != p.shape.Kind {
			w.report(w.session.Restart(train.Choice{Name: "model", Value: string(kind)}))
		}
	})
	p.content = control.Column(10,
		w.lessons.MayHide(control.Column(4, control.NewText("Data"), w.kit.Help.On(p.data, "The images to learn from. You can also drop a file or a folder on the window. A change starts a new run, and this one is kept."), p.dataNote), lesson.Data),
		w.lessons.MayHide(control.Column(4, w.kit.Help.Term(p.modelName, p.modelName, "What kind of RBM this is: a dense or a matrix model, with binary or Gaussian units."), w.kit.Help.On(p.model, "The machine to train, with its number of parameters. A change starts a new run, and this one is kept."), p.modelNote), "model"),
	)
	return p
}

func (p *pickers) update() {
	s := p.w.session
	r := s.Run()
	if shape := r.Model.Shape(); s.Serial() != p.serial {
		p.serial, p.shape = s.Serial(), shape
		p.listData(r)
		p.listModels()
		p.describeModel()
	} else if shape != p.shape {
		p.shape = shape
		p.describeModel()
	}
	control.SetEnabled(p.model, s.Data() != nil)
	if task := s.Jobs.Task(); task == nil || task.Saving { // meanwhile they show what is on its way
		p.data.Display(r.Data.Name)
		p.model.Display(modelOption(p.shape))
	}
}

func (p *pickers) listData(r *train.Run) {
	p.data.Options, p.dataActions = nil, nil
	add := func(title string, action func()) {
		p.data.Options, p.dataActions = append(p.data.Options, title), append(p.dataActions, action)
	}
	s := p.w.session
	if s.Upscaling() {
		p.listPhotographs(r, add)
		return
	}
	for _, entry := range data.Catalogue() {
		if entry.Embedded || entry.Cached {
			add(entry.Title, func() {
				if entry.Title != r.Data.Name || s.Data() == nil {
					s.Load(data.Source{Data: entry.Name})
				}
			})
		}
	}
	if !slices.Contains(p.data.Options, r.Data.Name) {
		add(r.Data.Name, func() {})
	}
	add("A file…", p.w.files.askDataFile)
	add("A folder…", p.w.files.askDataFolder)

	p.dataNote.Set(fmt.Sprintf("%s to train on · %d×%d · %s", runplot.Count(r.Data.Train), r.Data.Image.Rows, r.Data.Image.Cols, words.Classes(r.Data.Classes)))
}

// listModels gives each model with the size that it would start at.
func (p *pickers) listModels() {
	p.model.Options = nil
	d := p.w.session.Data()
	for _, kind := range model.Kinds() {
		option := kind.Title() + " · not for this data"
		if d != nil {
			if settings, err := train.Resolve(d, train.Choice{Name: "model", Value: string(kind)}); err == nil {
				fresh := train.Run{Data: p.w.session.Run().Data, Settings: settings}
				option = modelOption(fresh.Shape())
			}
		}
		p.model.Options = append(p.model.Options, option)
	}
}

func (p *pickers) describeModel() {
	p.modelName.Set("Model: " + inPlainWords(p.shape))
	p.model.Options[slices.Index(model.Kinds(), p.shape.Kind)] = modelOption(p.shape)
	other, form := p.shape.DenseWeights(), "a dense W"
	if p.shape.Has("W") {
		other, form = p.shape.FactoredWeights(), "U and V"
	}
	p.modelNote.Set(fmt.Sprintf("%s weights; %s as %s", runplot.Count(p.shape.Weights()), runplot.Count(other), form))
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

func modelOption(shape model.Shape) string {
	return fmt.Sprintf("%s · %s params", shape.Kind.Title(), runplot.Count(shape.Parameters()))
}

// listPhotographs offers what a run of super-resolution can learn from.
func (p *pickers) listPhotographs(r *train.Run, add func(title string, action func())) {
	const embedded = "embedded photographs"
	s := p.w.session
	add(embedded, func() {
		if r.Data.Name != embedded {
			s.LoadPhotographs("")
		}
	})
	if r.Data.Name != embedded {
		add(r.Data.Name, func() {})
	}
	add("A folder of photographs…", func() { p.w.kit.Files.AskFolder(s.LoadPhotographs) })
	p.dataNote.Set(runplot.Count(r.Data.Train) + " patches · five layers of 10×10")
}

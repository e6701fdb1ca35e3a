package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/session"
)

// sweepForm asks what to sweep.
type sweepForm struct {
	t       *sweepTab
	content fyne.CanvasObject

	axes          [2]axisRow
	epochs, seeds *widget.Entry
	folds         *widget.Entry
	rankBy        *control.Picker
	button        *control.Button
	note          *control.Text
	progress      *control.Meter
	suggestedFor  string // the data and the model
}

type axisRow struct {
	setting *control.Picker
	values  *widget.Entry
}

const noAxis = "Nothing"

func newSweepForm(t *sweepTab) *sweepForm {
	h := t.host
	f := &sweepForm{t: t, epochs: widget.NewEntry(), seeds: widget.NewEntry(), note: control.NewCaption(""), progress: control.NewMeter()}
	f.note.Ems = 10
	f.seeds.SetText("1")
	f.button = control.NewButton("Start", theme.MediaPlayIcon(), f.startOrStop)
	f.button.Importance = widget.HighImportance
	f.folds = widget.NewEntry()
	f.folds.PlaceHolder = "none"
	f.rankBy = newRankPicker(t)
	label := func(text string) fyne.CanvasObject { return control.Wide(4, control.NewText(text)) }
	counts := []fyne.CanvasObject{
		h.Kit().Help.On(container.NewHBox(label(" Epochs"), control.Wide(4, f.epochs)),
			"How long each cell trains. A short run is often enough to tell good settings from bad."),
		h.Kit().Help.On(container.NewHBox(label(" Seeds"), control.Wide(4, f.seeds)),
			"How many times each cell is repeated. The map shows the mean."),
	}
	counts[0] = container.NewHBox(counts[0], h.Kit().Help.On(container.NewHBox(label(" Folds"), control.Wide(9.3, f.folds)),
		"Cross-validate: each cell is repeated on so many folds, which test every image once. Without folds, the data keeps its split."))
	counts[1] = container.NewHBox(counts[1], h.Kit().Help.On(container.NewHBox(label(" Rank"), control.Wide(9.3, f.rankBy)),
		"The validation figure that colours the cells and picks the best. Likelihoods are slow, and are measured only if you ask: "+
			"by Start, or by Resume."))
	rows := control.Column(4)
	for i, direction := range []string{"Across", "Down"} {
		a := &f.axes[i]
		a.values = widget.NewEntry()
		a.setting = h.Kit().NewPicker(nil, func(string) { f.suggest(a) })
		values := h.Kit().Help.On(a.values,
			"The values to try, with commas between them. FROM..TO/N stands for N values, as in 0.001..1/7.")
		rows.Add(container.NewBorder(nil, nil, container.NewHBox(label(direction), control.Wide(11, a.setting)), counts[i], values))
	}
	for _, entry := range []*widget.Entry{f.axes[0].values, f.axes[1].values, f.epochs, f.seeds, f.folds} {
		entry.OnSubmitted = func(string) {
			if t.running == nil {
				f.startOrStop()
			}
		}
	}
	start := control.Pad(0, 0, control.Wide(6, f.button))
	f.content = control.Column(4, container.NewBorder(nil, nil, nil, start, rows),
		container.NewBorder(nil, nil, nil, control.Wide(17, f.progress), f.note))
	return f
}

func newRankPicker(t *sweepTab) *control.Picker {
	var names []string
	for _, by := range explore.Criteria() {
		names = append(names, string(by))
	}
	return t.host.Kit().NewPicker(names, func(name string) {
		t.rankBy = explore.Criterion(name)
		if t.rankBy == explore.ByAccuracy {
			t.rankBy = "" // the default criterion, which suits unlabelled images too
		}
	})
}

// chosen is the row's setting, unless it has none.
func (a *axisRow) chosen() (train.Setting, bool) {
	i := slices.IndexFunc(train.Table(), func(s train.Setting) bool { return s.Label == a.setting.Selected })
	return train.Table()[max(i, 0)], i >= 0
}

func (f *sweepForm) suggest(a *axisRow) {
	setting, ok := a.chosen()
	control.SetEnabled(a.values, ok)
	if !ok {
		a.values.SetText("")
		return
	}
	a.values.SetText(strings.Join(setting.Around(f.t.host.Session().Run()), ", "))
}

// reset suits the form to other data or another model.
func (f *sweepForm) reset(r *train.Run) {
	var labels []string
	for _, s := range train.Table() {
		if s.Applies(r.Settings) && !s.Is(train.Seed, train.Holdout) {
			labels = append(labels, s.Label)
		}
	}
	for i, usual := range []train.Setting{train.Rate, train.Hidden} {
		a := &f.axes[i]
		a.setting.Options = labels
		if i > 0 {
			a.setting.Options = append([]string{noAxis}, labels...)
		}
		if !slices.Contains(a.setting.Options, a.setting.Selected) {
			a.setting.SetSelected(usual.Label)
		}
		f.suggest(a)
	}
	f.epochs.SetText(strconv.Itoa(max((r.Start.Epochs+3)/4, 1)))
}

// read returns what the form and the knobs ask for.
func (f *sweepForm) read() (shared explore.Recipe, axes []explore.Axis, seeds int, err error) {
	s := f.t.host.Session()
	if s.Data() == nil {
		return shared, nil, 0, session.ErrNoData
	}
	for _, a := range f.axes {
		if setting, ok := a.chosen(); ok {
			axis, err := explore.ParseAxis(setting.Name + "=" + strings.Trim(a.values.Text, ", "))
			if err != nil {
				return shared, nil, 0, fmt.Errorf("check the values: %w", err)
			}
			axes = append(axes, axis)
		}
	}
	if len(axes) == 2 && axes[0].Name == axes[1].Name {
		return shared, nil, 0, errors.New("choose two different settings")
	}
	if folds := strings.TrimSpace(f.folds.Text); folds != "" {
		axis, err := explore.ParseAxis("fold=1.." + folds + "/" + folds)
		if err != nil {
			return shared, nil, 0, fmt.Errorf("folds must be a whole number from 2 up, or empty, not %q", folds)
		}
		axes = append(axes, axis)
	}
	seeds, err = strconv.Atoi(strings.TrimSpace(f.seeds.Text))
	if err != nil || seeds < 1 {
		return shared, nil, 0, fmt.Errorf("seeds must be a whole number from 1 up, not %q", f.seeds.Text)
	}
	knobs := s.Run().Settings
	if err := train.Epochs.Set(&knobs, f.epochs.Text); err != nil {
		return shared, nil, 0, err
	}
	return explore.Recipe{Choices: compare.Shared(s.Data(), knobs, axes)}, axes, seeds, nil
}

func (f *sweepForm) startOrStop() {
	h := f.t.host
	h.Kit().Unfocus()
	if f.t.running != nil {
		f.t.running.cancel()
		return
	}
	shared, axes, seeds, err := f.read()
	if err == nil && h.Folder() == "" {
		err = errors.New("a sweep needs a folder to be kept in, and this window has none")
	}
	h.Report(err)
	if err == nil {
		f.t.start(h.Session().Data(), shared, axes, seeds)
	}
}

func (f *sweepForm) update() {
	h, running := f.t.host, f.t.running
	r := h.Session().Frame().Run
	if about := fmt.Sprint(r.Data.Fingerprint, r.Settings.Model, r.Shape().Generates()); about != f.suggestedFor {
		f.suggestedFor = about
		f.reset(r)
	}
	f.rankBy.Display(string(cmp.Or(f.t.rankBy, explore.ByAccuracy)))
	label, icon := "Start", theme.MediaPlayIcon()
	if running != nil {
		label, icon = "Stop", theme.MediaStopIcon()
	}
	if f.button.Text != label {
		f.button.Icon = icon
		f.button.SetText(label)
	}
	control.SetVisible(f.progress, running != nil)
	if !h.Kit().TextDue && f.note.String() != "" {
		return
	}
	if running != nil {
		text, share := running.status()
		f.note.SetColoured(text, theme.ColorNameForeground)
		f.progress.Set(share)
		return
	}
	shared, axes, runs, err := f.read()
	if err != nil {
		f.note.SetColoured(words.Sentence(err.Error()), theme.ColorNameError)
		return
	}
	for _, a := range axes {
		runs *= len(a.Values)
	}
	f.note.SetColoured(fmt.Sprintf("Start trains %s on %s with %s. Other settings take their defaults.",
		words.Counted(runs, "run"), r.Data.Name, cmp.Or(compare.Words(shared.Choices), "these values")), control.ColourMuted)
}

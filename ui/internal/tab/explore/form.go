package explore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/compare"
)

// searchForm is the dialog that asks what to search.
type searchForm struct {
	*control.Modal
	data  *data.Dataset
	base  train.Origin
	knobs train.Settings

	rows                         []settingRow
	trials, epochs, seeds, folds *control.DialogEntry
	rankBy                       *control.Picker
	note                         *control.Text
	noted                        string // what was typed when the note was written
}

type settingRow struct {
	train.Setting
	varied *widget.Check
	values *control.DialogEntry
}

// A request is what the form asks for.
type request struct {
	shared explore.Recipe
	axes   []explore.Axis
	search explore.Search
	seeds  int
	rankBy explore.Criterion
}

const byPurpose = "what it is for"

func (t *exploreTab) askSearch() {
	if err := t.checkStart(); err != nil {
		t.host.Report(err)
		return
	}
	kit, s := t.host.Kit(), t.host.Session()
	f := &searchForm{data: s.Data(), base: s.Run().Origin().Base(), knobs: s.Run().Settings, note: control.NewText("")}
	f.note.Ems = 10
	settings := container.NewGridWithColumns(2)
	for _, setting := range train.Table() {
		around, found := explore.SuggestRange(setting, s.Run())
		if !found || !setting.Applies(f.knobs) {
			continue
		}
		entry := kit.NewModalEntry("")
		row := settingRow{setting, widget.NewCheck(setting.Label, nil), entry}
		_, entry.Text, _ = strings.Cut(around.String(), "=")
		row.varied.Checked = setting.Is(train.Rate, train.Hidden, train.Decay)
		entry.OnChanged = func(string) { row.varied.SetChecked(true) }
		f.rows = append(f.rows, row)
		settings.Add(container.NewBorder(nil, nil, kit.Help.On(control.Wide(13, row.varied), words.Sentence(setting.Help)), nil, entry))
	}
	counts := container.NewHBox()
	count := func(label, hint, help string) *control.DialogEntry {
		entry := kit.NewModalEntry(hint)
		counts.Add(kit.Help.On(container.NewHBox(control.NewText(label), control.Wide(4, entry)), help))
		return entry
	}
	f.trials = count("Trials", "auto", "How many runs a search of ranges makes. Left empty, it is ten for each setting.")
	f.epochs = count("Epochs", "", "How long each run trains. A short run is often enough to tell good settings from bad.")
	f.seeds = count("Seeds", "1", "How many times each run is repeated. Its score is the mean.")
	f.folds = count("Folds", "none", "Cross-validate: each run is repeated on so many folds, which test every image once.")
	f.epochs.SetText(strconv.Itoa(max((s.Run().Start.Epochs+3)/4, 1)))
	f.rankBy = kit.NewPicker(append([]string{byPurpose}, criteria()...), func(string) {})
	f.rankBy.Display(byPurpose)
	counts.Add(kit.Help.On(container.NewHBox(control.NewText("Rank by"), control.Wide(10, f.rankBy)),
		"The validation figure that picks the best: by default the likelihood of a model of the images, and otherwise accuracy."))
	hint := control.NewCaption("Tick the settings to vary. FROM..TO is a range to search, and A,B,C a list. Lists alone make a grid.")
	hint.Ems = 10
	content := container.NewBorder(hint, control.Column(6, container.NewHScroll(counts), f.note), nil, nil,
		container.NewVScroll(container.NewVBox(settings)))
	f.Modal = kit.NewModal("New search", "Start", content, func() {
		asked, err := f.read()
		if t.host.Report(err); err == nil {
			t.start(f.data, asked)
		}
	})
	f.Update, t.form = f.update, f
	f.Show()
}

func criteria() (names []string) {
	for _, by := range explore.Criteria() {
		names = append(names, string(by))
	}
	return names
}

// positive reads a count that may be left empty for 0.
func positive(name string, entry *control.DialogEntry) (int, error) {
	text := strings.TrimSpace(entry.Text)
	if n, err := strconv.Atoi(text); text == "" || err == nil && n > 0 {
		return n, nil
	}
	return 0, fmt.Errorf("%s must be a whole number from 1 up, or empty, not %q", name, text)
}

// read returns what the form and the knobs ask for.
func (f *searchForm) read() (r request, err error) {
	var texts []string
	var varied []explore.Axis
	for _, row := range f.rows {
		if row.varied.Checked {
			texts, varied = append(texts, row.Name+"="+strings.Trim(row.values.Text, ", ")), append(varied, explore.Axis{Name: row.Name})
		}
	}
	isRange := func(text string) bool { return strings.Contains(text, "..") && !strings.Contains(text, "/") }
	searches := slices.ContainsFunc(texts, isRange)
	folds, foldsErr := positive("folds", f.folds)
	if folds > 0 {
		texts = append(texts, fmt.Sprintf("fold=1..%d/%[1]d", folds))
	}
	for i, text := range texts {
		if searches && i < len(varied) {
			r.search.Ranges = append(r.search.Ranges, explore.Range{})
			r.search.Ranges[i], err = explore.ParseRange(text)
		} else {
			r.axes = append(r.axes, explore.Axis{})
			r.axes[len(r.axes)-1], err = explore.ParseAxis(text)
		}
		if err != nil {
			return r, fmt.Errorf("check the values: %w", err)
		}
	}
	trials, trialsErr := positive("trials", f.trials)
	seeds, seedsErr := positive("seeds", f.seeds)
	knobs := f.knobs
	if err := cmp.Or(foldsErr, trialsErr, seedsErr, train.Epochs.Set(&knobs, f.epochs.Text)); err != nil {
		return r, err
	}
	if texts == nil && seeds < 2 {
		return r, errors.New("tick a setting to vary")
	}
	if r.seeds = max(seeds, 1); searches {
		r.search.Trials = cmp.Or(trials, explore.TrialsPerRange*len(varied))
	}
	if f.rankBy.Selected != byPurpose {
		r.rankBy = explore.Criterion(f.rankBy.Selected)
	}
	r.shared = explore.Recipe{Choices: compare.Shared(f.base, f.data, knobs, varied), Base: f.base}
	return r, nil
}

// typed is all that has been entered.
func (f *searchForm) typed() string {
	text := fmt.Sprintln(f.trials.Text, f.epochs.Text, f.seeds.Text, f.folds.Text)
	for _, row := range f.rows {
		text += fmt.Sprintln(row.varied.Checked, row.values.Text)
	}
	return text
}

func (f *searchForm) update() {
	if f.typed() == f.noted {
		return
	}
	f.noted = f.typed()
	r, err := f.read()
	control.SetEnabled(f.Confirm, err == nil)
	if err != nil {
		f.note.SetColoured(words.Sentence(err.Error()), theme.ColorNameError)
		return
	}
	runs := r.seeds * max(r.search.Trials, 1)
	for _, a := range r.axes {
		runs *= len(a.Values)
	}
	f.note.SetColoured(fmt.Sprintf("Start trains %s on %s with %s. Other settings take their defaults.",
		words.Counted(runs, "run"), f.data.Name, cmp.Or(compare.Words(r.shared.Choices), "these values")), control.ColourMuted)
}

package dialog

// This file is the dialog that searches for good settings.

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/session"
)

const (
	firstSearch  = 20 * time.Second
	longerSearch = 4 // times as long as the last
)

// recipeFor says what a search is given: the settings that state its goal, and the rate to start from, with the method that it suits.
// The hidden size is searched unless the error alone would judge it, since the largest then wins.
// A search by likelihood leaves behind the rate and the length that suited another preset.
func recipeFor(knobs train.Settings, by explore.Criterion) explore.Recipe {
	keeps := func(s train.Setting) bool { return s.Goal || s.Is(train.Rate, train.Adam, train.Centred) }
	switch {
	case by == explore.ByError:
		keeps = func(s train.Setting) bool { return s.Goal || s.Is(train.Rate, train.Adam, train.Centred, train.Hidden) }
	case by == explore.ByLikelihood && knobs.Preset != train.PresetGenerative:
		keeps = func(s train.Setting) bool { return s.Is(train.Model, train.Seed, train.Holdout) }
	}
	return explore.Recipe{Choices: choicesOf(knobs, keeps)}
}

// criteriaFor lists what a run's settings can be ranked by, the likeliest first.
func criteriaFor(r *train.Run) []explore.Criterion {
	var criteria []explore.Criterion
	if r.Data.Classes != nil {
		criteria = append(criteria, explore.ByAccuracy)
	}
	if r.Shape().Reconstructs() {
		criteria = append(criteria, explore.ByError)
	}
	if r.Settings.Preset == train.PresetGenerative && r.Shape().Generates() {
		return slices.Insert(criteria, 0, explore.ByLikelihood)
	}
	return append(criteria, explore.ByLikelihood)
}

// tuner is the dialog that shows a search for good settings.
type tuner struct {
	*control.Modal
	host     host.Host
	data     *data.Dataset // that it searches on
	view     *control.View
	progress *control.Meter
	verdict  *widget.Label
	longer   *control.Button
	criteria []explore.Criterion
	rankBy   explore.Criterion
	searches int // begun so far; only the last one counts

	cancel context.CancelFunc // nil unless it is searching
	paused bool               // a run that was playing
	now    func() time.Time   // the search's clock, which a test drives; nil is the wall's
	began  time.Time
	budget time.Duration
	found  *atomic.Pointer[explore.Tuning]
	drawn  *explore.Tuning
}

// NewTuneButton makes the button that starts a search.
func NewTuneButton(h host.Host) fyne.CanvasObject {
	return h.Kit().Help.On(control.NewButton("Find good settings", theme.SearchIcon(), func() { Tune(h) }),
		fmt.Sprintf("Spend up to %.0f s trying settings for this model, the hidden size among them, on validation images, "+
			"then start a run with the best. The present run is kept.", firstSearch.Seconds()))
}

// Tune starts a search, and a run with what it finds.
func Tune(h host.Host) { showTune(h, nil) }

func showTune(h host.Host, now func() time.Time) *tuner {
	if h.Session().Data() == nil {
		h.Report(session.ErrNoData)
		return nil
	}
	if h.Session().Upscaling() {
		h.Report(errors.New("the search ranks by accuracy or reconstruction error, and neither says how sharp a photograph will " +
			"be: use the knobs here"))
		return nil
	}
	t := &tuner{host: h, now: now, view: control.NewView(), progress: control.NewMeter(), verdict: widget.NewLabel("")}
	t.data = h.Session().Data()
	t.view.Restyle = func(style *picture.Style) { style.TextScale = 1.15 * max(style.TextScale, 1) }
	t.verdict.Wrapping = fyne.TextWrapWord
	t.longer = control.NewButton("", nil, func() { t.search(longerSearch * t.budget) })
	t.criteria = criteriaFor(h.Session().Run())
	t.rankBy = t.criteria[0]
	t.Modal = h.Kit().NewModal("Find good settings", "",
		container.NewBorder(t.newRankRow(), control.Column(2, t.progress, t.verdict), nil, nil, t.view), nil)
	t.Dialog.SetButtons([]fyne.CanvasObject{t.longer, t.Confirm})
	t.Update, t.Closed = t.follow, func() {
		if t.cancel != nil {
			t.cancel()
			h.Report(t.playOn())
		}
	}
	t.search(firstSearch)
	t.Show()
	return t
}

// newRankRow offers the criteria. Choosing one starts the search again.
func (t *tuner) newRankRow() fyne.CanvasObject {
	var names []string
	for _, by := range t.criteria {
		names = append(names, string(by))
	}
	picker := t.host.Kit().NewPicker(names, func(name string) {
		if by := explore.Criterion(name); by != t.rankBy {
			t.rankBy = by
			t.search(firstSearch)
		}
	})
	picker.Display(string(t.rankBy))
	return container.NewHBox(control.NewText("Rank by"), control.Wide(9, picker),
		control.NewCaption("Likelihood starts from the generative preset."))
}

func (t *tuner) search(budget time.Duration) {
	s := t.host.Session()
	if t.cancel != nil {
		t.cancel()
	} else {
		t.paused = s.Frame().Playing
	}
	t.searches++
	serial, found := t.searches, new(atomic.Pointer[explore.Tuning])
	t.found = found
	d, knobs := t.data, s.Run().Settings
	recipe := recipeFor(knobs, t.rankBy)
	options := explore.TuneOptions{
		Budget: budget, RankBy: t.rankBy, Now: t.now, Threads: s.Jobs.Threads(),
		Progress: func(sofar explore.Tuning) { found.Store(&sofar) },
	}
	s.Pause() // the search needs every core
	t.began, t.budget = t.host.Kit().Now, budget
	t.found.Store(&explore.Tuning{})
	t.say("Trying settings on images held back from training. The test set has no say.", "Cancel")
	t.longer.SetText(fmt.Sprintf("Search for %.0f s", (longerSearch * budget).Seconds()))
	t.longer.Disable()
	t.cancel = s.Jobs.StartJob(func(ctx context.Context) func() {
		found, err := explore.Search(ctx, d, recipe, options)
		return func() {
			if serial != t.searches {
				return
			}
			t.cancel = nil
			if !t.Shown() || t.closeIfOutdated() {
				return
			}
			if err == nil {
				err = t.apply(found, knobs)
			}
			if err != nil {
				t.Close()
				t.host.Report(err)
			}
		}
	})
}

// apply starts a run with the winner, unless the present run is just that.
func (t *tuner) apply(found explore.Tuning, before train.Settings) error {
	s := t.host.Session()
	t.progress.Set(1)
	t.longer.Enable()
	cautions := ""
	if len(found.Cautions) > 0 {
		cautions = "\n▲ " + strings.Join(found.Cautions, " ")
	}
	if r := s.Frame().Run; r.Start == found.Winner && before == found.Winner && r.Trouble == nil {
		t.say(found.Reason+" This run has them already."+cautions, "Close")
		return t.playOn()
	}
	outcome := " A new run has started"
	if changed := choicesOf(found.Winner, func(s train.Setting) bool { return s.Get(before) != s.Get(found.Winner) }); changed != nil {
		outcome += ", with " + compare.Words(changed)
	}
	t.say(found.Reason+outcome+"."+cautions, "Watch it train")
	t.host.ShowTab(host.TrainTab)
	return s.Start(t.data, choicesOf(found.Winner, func(train.Setting) bool { return true })...)
}

// playOn undoes the pause that the search began with.
func (t *tuner) playOn() error {
	if !t.paused || t.host.Session().Finished() {
		return nil
	}
	return t.host.Session().Play()
}

func (t *tuner) say(verdict, button string) {
	t.verdict.SetText(verdict)
	t.Confirm.Importance = widget.HighImportance
	if button == "Cancel" {
		t.Confirm.Importance = widget.MediumImportance
	}
	t.Confirm.SetText(button)
}

func choicesOf(settings train.Settings, wanted func(train.Setting) bool) []train.Choice {
	var choices []train.Choice
	for _, s := range train.Table() {
		if wanted(s) {
			choices = append(choices, train.Choice{Name: s.Name, Value: s.Get(settings)})
		}
	}
	return choices
}

// closeIfOutdated ends the search once a run on other data has become current, and reports whether it has.
func (t *tuner) closeIfOutdated() bool {
	if t.host.Session().Data() == t.data {
		return false
	}
	t.paused = false
	t.Close()
	t.host.Say("The search for settings has ended, because other data was opened")
	return true
}

func (t *tuner) follow() {
	if t.closeIfOutdated() {
		return
	}
	if found := t.found.Load(); found != t.drawn {
		t.drawn = found
		t.view.SetPicture(compare.Trials(*found))
	}
	if t.cancel != nil && t.host.Kit().TextDue {
		t.progress.Set(t.host.Kit().Now.Sub(t.began).Seconds() / t.budget.Seconds())
	}
}

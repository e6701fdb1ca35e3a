package ui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/plot/picture"
	"kronoscope/ui/internal/session"
)

const (
	firstSearch  = 20 * time.Second
	longerSearch = 4 // times as long as the last
)

// searchKeeps names the knobs that a search leaves where they stand, or in the
// case of the rate starts from. They say what is wanted, and not how to get it.
var searchKeeps = []string{"model", "preset", "hidden", "lr", "epochs", "seed", "holdout"}

// tuner is the sheet that shows a search for good settings.
type tuner struct {
	*sheet
	view     *control.View
	progress *control.Meter
	verdict  *widget.Label
	longer   *control.Button

	cancel context.CancelFunc // nil unless it is searching
	paused bool               // a run that was playing
	began  time.Time
	budget time.Duration
	found  atomic.Pointer[explore.Tuning]
	drawn  *explore.Tuning
}

func newTuneButton(w *window) fyne.CanvasObject {
	return w.help.On(control.NewButton("Find good settings", theme.SearchIcon(), func() { w.findGoodSettings() }),
		fmt.Sprintf("Spend up to %.0f s trying settings for this model and hidden size on validation images, then start a run with the best. "+
			"The present run is kept.", firstSearch.Seconds()))
}

func (w *window) findGoodSettings() *tuner {
	if w.session.Data() == nil {
		w.report(session.ErrNoData)
		return nil
	}
	if w.session.Upscaling() {
		w.report(errors.New("the search ranks by accuracy or reconstruction error, and neither says how sharp a photograph will be: use the knobs here"))
		return nil
	}
	t := &tuner{view: control.NewView(), progress: control.NewMeter(), verdict: widget.NewLabel("")}
	t.view.Restyle = func(style *picture.Style) { style.TextScale = 1.15 * max(style.TextScale, 1) }
	t.verdict.Wrapping = fyne.TextWrapWord
	t.longer = control.NewButton("", nil, func() { t.search(longerSearch * t.budget) })
	t.sheet = newSheet(w, "Find good settings", "", container.NewBorder(nil, column(2, t.progress, t.verdict), nil, nil, t.view), nil)
	t.dialog.SetButtons([]fyne.CanvasObject{t.longer, t.confirm})
	t.update, t.closed = t.follow, func() {
		if t.cancel != nil {
			t.cancel()
			w.report(t.playOn())
		}
	}
	t.search(firstSearch)
	t.show()
	return t
}

func (t *tuner) search(budget time.Duration) {
	s := t.w.session
	d, knobs := s.Data(), s.Run().Settings
	recipe := explore.Recipe{Choices: choicesOf(knobs, func(s train.Setting) bool { return slices.Contains(searchKeeps, s.Name) })}
	options := explore.TuneOptions{Budget: budget, Threads: s.Jobs.Threads(), Progress: func(found explore.Tuning) { t.found.Store(&found) }}
	t.paused = s.Frame().Playing
	s.Pause() // the search needs every core
	t.began, t.budget = time.Now(), budget
	t.found.Store(&explore.Tuning{})
	t.say("Trying settings on images held back from training. The test set has no say.", "Cancel")
	t.longer.SetText(fmt.Sprintf("Search for %.0f s", (longerSearch * budget).Seconds()))
	t.longer.Disable()
	t.cancel = s.Jobs.StartJob(func(ctx context.Context) func() {
		found, err := explore.Search(ctx, d, recipe, options)
		return func() {
			if t.cancel = nil; t.w.sheet != t.sheet {
				return
			}
			if err == nil {
				err = t.apply(found, knobs)
			}
			if err != nil {
				t.close()
				t.w.report(err)
			}
		}
	})
}

// apply starts a run with the winner, unless the present run is just that.
func (t *tuner) apply(found explore.Tuning, before train.Settings) error {
	s := t.w.session
	t.progress.Set(1)
	t.longer.Enable()
	if r := s.Frame().Run; r.Start == found.Winner && before == found.Winner && r.Trouble == nil {
		t.say(found.Reason+" This run has them already.", "Close")
		return t.playOn()
	}
	outcome := " A new run has started"
	if changed := choicesOf(found.Winner, func(s train.Setting) bool { return s.Get(before) != s.Get(found.Winner) }); changed != nil {
		outcome += ", with " + compare.Words(changed)
	}
	t.say(found.Reason+outcome+".", "Watch it train")
	t.w.tabs.show("Train")
	return s.Start(s.Data(), choicesOf(found.Winner, func(train.Setting) bool { return true })...)
}

// playOn undoes the pause that the search began with.
func (t *tuner) playOn() error {
	if !t.paused || t.w.session.Finished() {
		return nil
	}
	return t.w.session.Play()
}

func (t *tuner) say(verdict, button string) {
	t.verdict.SetText(verdict)
	if t.confirm.Importance = widget.HighImportance; button == "Cancel" {
		t.confirm.Importance = widget.MediumImportance
	}
	t.confirm.SetText(button)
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

func (t *tuner) follow() {
	if found := t.found.Load(); found != t.drawn {
		t.drawn = found
		t.view.SetPicture(compare.Trials(*found))
	}
	if t.cancel != nil && t.w.reading {
		t.progress.Set(time.Since(t.began).Seconds() / t.budget.Seconds())
	}
}

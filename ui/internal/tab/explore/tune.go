package explore

import (
	"context"
	"errors"
	"strings"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/plot/compare"
	"kronoscope/ui/internal/session"
)

// tune searches around the defaults for the present model, and starts a run with the winner.
func (t *exploreTab) tune() {
	s := t.host.Session()
	if err := t.checkStart(); err != nil {
		t.host.Report(err)
		return
	}
	d, knobs, serial, playing := s.Data(), s.Run().Settings, s.Serial(), s.Frame().Playing
	// These say what is wanted, or suit the rate to start from.
	recipe := explore.Recipe{Choices: choicesOf(knobs, func(s train.Setting) bool { return s.Goal || s.Is(train.Rate, train.Adam, train.Centred) })}
	recipe.Base = s.Run().Origin().Base()
	parent := t.chooser.dir()
	t.launch(func(ctx context.Context, o explore.SweepOptions) (*explore.Folder, func(), error) {
		plan, err := explore.PlanTuning(ctx, d, recipe, explore.TuneOptions{Threads: o.Threads})
		if err != nil {
			return nil, nil, err
		}
		dir, err := newFolder(parent, d, "good", "settings")
		if err != nil {
			return nil, nil, err
		}
		folder, found, err := plan.Search(ctx, dir, o)
		return folder, func() { t.adopt(found, recipe.Base, d, serial, playing) }, err
	})
}

// adopt starts a run with the winner, unless the present run is just that, or another has been started since the search began.
func (t *exploreTab) adopt(found explore.Tuning, base train.Origin, d *data.Dataset, serial int, playing bool) {
	s, news := t.host.Session(), strings.Join(append([]string{found.Reason}, found.Cautions...), " ▲ ")
	start := func() {
		t.host.Report(s.StartFrom(base, d, choicesOf(found.Winner, func(train.Setting) bool { return true })...))
	}
	watch := func() { t.host.ShowTab(host.TrainTab) }
	switch r := s.Frame().Run; {
	case s.Serial() != serial || s.Data() != d:
		t.host.Offer("The search for settings on "+d.Name+" is over. "+news, "Train with them", func() { start(); watch() })
	case r.Start == found.Winner && r.Settings == found.Winner && r.Trouble == nil:
		t.host.Offer(news+" This run has them already.", "Back to it", watch)
		if playing && !s.Finished() {
			t.host.Report(s.Play())
		}
	default:
		changed := choicesOf(found.Winner, func(s train.Setting) bool { return s.Get(r.Settings) != s.Get(found.Winner) })
		t.host.Offer(news+strings.TrimSuffix(" A new run has started, with "+compare.Words(changed), ", with ")+".", "Watch it train", watch)
		start()
	}
}

func choicesOf(settings train.Settings, wanted func(train.Setting) bool) (choices []train.Choice) {
	for _, s := range train.Table() {
		if wanted(s) {
			choices = append(choices, s.From(settings))
		}
	}
	return choices
}

// checkStart says why no search can start now, if so.
func (t *exploreTab) checkStart() error {
	switch s := t.host.Session(); {
	case t.running != nil:
		return errStillSearching
	case s.Data() == nil:
		return session.ErrNoData
	case s.Upscaling():
		return errors.New("a search ranks by likelihood, accuracy or error, and none says how sharp a photograph will be: use the knobs here")
	case t.host.Folder() == "":
		return errors.New("a search needs a folder to be kept in, and this window has none")
	}
	return nil
}

var errStillSearching = errors.New("stop the search that is running first")

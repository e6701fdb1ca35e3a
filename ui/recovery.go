package ui

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"time"

	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/library"
)

// recovery keeps the user's work through faults, and the data folder from filling up.
type recovery struct {
	w *window

	faults  map[string]*survivedFault // by their origins
	outcome error                     // the latest that was told, for the program to end with

	sizeDue time.Time // when the size of the kept runs is next checked
	offered bool      // the user has been asked to clear the unnamed runs
}

// A survivedFault is a panic that the window has survived.
type survivedFault struct {
	told error     // names the report, and the run that was kept
	last time.Time // when it last happened
}

// start recovers the checkpoints that earlier windows left, and begins to save this one's runs as they go.
func (r *recovery) start() {
	w := r.w
	found, err := library.Recover(w.folder)
	if err != nil {
		w.report(fmt.Errorf("a run from last time could not be recovered: %w", err))
	}
	if found.Run != "" {
		w.prefs.LastRun, w.prefs.Cut = found.Run, true
	}
	w.prefs.Report = cmp.Or(found.Report, w.prefs.Report)
	if w.prefs.Cut || w.prefs.Report != "" {
		r.tellOfLastTime()
	}

	checkpoints, err := library.NewCheckpoints(w.folder)
	if err != nil {
		w.report(fmt.Errorf("runs will be lost unless you save them: %w", err))
		return
	}
	w.report(checkpoints.CatchCrashes())
	w.session.CheckpointTo(checkpoints)
}

// tellOfLastTime shows a banner that stays until it is dismissed.
func (r *recovery) tellOfLastTime() {
	w := r.w
	text, button, action := "Last time Kronoscope was stopped short.", "", (func())(nil)
	if w.prefs.Report != "" {
		text = "Last time Kronoscope met a fault, and wrote a report: " + w.prefs.Report + "."
	}
	if last, err := train.OpenRecord(w.prefs.LastRun); err == nil && w.prefs.Cut {
		text += fmt.Sprintf(" %s on %s was kept at epoch %.1f, in %s.", last.ModelTitle(), last.Data.Name, last.Epoch(),
			w.prefs.LastRun)
		button, action = "Open that run", w.files.openLastRun
	}
	w.notices.newsExpiry = expiry{}
	w.notices.news.Show(text, button, action)
	w.prefs.Cut, w.prefs.Report = false, ""
	w.report(w.prefs.save(w.folder))
}

// survive keeps the run and writes a report, after a panic that leaves the window open.
//
// A fault in a frame comes again with every frame. So each gets one report, and
// the user is told again only of one that has come back after a pause.
func (r *recovery) survive(fault *jobs.Panic) {
	const pause = 3 * time.Second
	w, origin := r.w, fault.Origin()
	if met := r.faults[origin]; met != nil {
		if w.kit.Now.Sub(met.last) > pause {
			r.tell(met.told)
		}
		met.last = w.kit.Now
		return
	}
	report := r.writeReport(fault)
	met := &survivedFault{told: faultError(fault, "", report), last: w.kit.Now}
	r.faults[origin], r.outcome = met, met.told
	tell := func(run string) {
		met.told = faultError(fault, run, report)
		r.tell(met.told)
	}
	if w.folder == "" {
		tell("")
		return
	}
	w.session.KeepCopy(func(path string, err error) {
		tell(path)
		w.report(err)
	})
}

func (r *recovery) tell(fault error) {
	r.outcome, r.w.notices.failureExpiry = fault, expiry{}
	r.w.notices.failure.Show(words.Sentence(fault.Error()), "", nil)
}

// abandon keeps the run and writes a report, after a panic that has broken out of Fyne's loop, which cannot go on.
func (r *recovery) abandon(fault *jobs.Panic) error {
	w := r.w
	w.prefs.Report, w.prefs.LastRun, w.prefs.Cut = r.writeReport(fault), "", true
	r.outcome = nil
	w.session.KeepUntouched()
	err := jobs.Try(w.finish) // should that fail too, the checkpoints stay
	return errors.Join(faultError(fault, w.prefs.LastRun, w.prefs.Report), err)
}

// writeReport returns the report's path. If there can be none, it writes to standard error.
func (r *recovery) writeReport(fault *jobs.Panic) string {
	if r.w.folder != "" {
		if path, err := library.WriteReport(r.w.folder, fault.Text); err == nil {
			return path
		}
	}
	fmt.Fprintln(os.Stderr, fault.Text)
	return ""
}

func faultError(fault *jobs.Panic, run, report string) error {
	where := ""
	if run != "" {
		where += ". The run is kept in " + run
	}
	if report != "" {
		where += ". A report is in " + report
	}
	return fmt.Errorf("the program met a fault of its own (%w)%s", fault, where)
}

// update offers, once, to clear the unnamed runs when they pass the limit.
func (r *recovery) update() {
	w := r.w
	if w.folder == "" || r.offered || w.kit.Now.Before(r.sizeDue) || w.notices.news.Box.Visible() {
		return
	}
	r.sizeDue = w.kit.Now.Add(time.Minute)
	spare := []string{w.prefs.LastRun, w.session.File()}
	w.session.Jobs.Go(func() func() {
		paths, size := library.Unnamed(library.RunsDir(w.folder), spare...)
		if size <= library.UnnamedLimit {
			return nil
		}
		return func() { r.offerToClear(paths, size) }
	})
}

func (r *recovery) offerToClear(paths []string, size int64) {
	w, what := r.w, words.Counted(len(paths), "unnamed run")
	if w.notices.news.Box.Visible() {
		return
	}
	r.offered = true
	text := fmt.Sprintf("The kept runs include %s, in %s. Name any that you want in Explore: those are never cleared.", what,
		library.Bytes(size))
	w.notices.newsExpiry = expiry{}
	w.notices.news.Show(text, "Clear unnamed runs…", func() {
		w.kit.Dialogs.ConfirmDeletion(what, library.Bytes(size), func() {
			w.session.Jobs.Write(func() error { return library.DeleteUnnamed(paths...) }, w.report)
		})
	})
}

package explore

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"kronoscope/data"
	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
)

// runningSweep is what the sweep's goroutines tell the window.
type runningSweep struct {
	cancel context.CancelFunc
	began  time.Time

	mu                   sync.Mutex
	folder               *explore.Folder
	training             map[string]*train.Run
	skipped, done, total int
	version              int
}

// start checks a new search in the background, and runs it in a new folder.
func (t *exploreTab) start(d *data.Dataset, asked request) {
	var names []string
	for _, r := range asked.search.Ranges {
		names = append(names, r.Name)
	}
	for _, a := range asked.axes {
		names = append(names, a.Name)
	}
	parent := t.chooser.dir()
	t.launch(func(ctx context.Context, o explore.SweepOptions) (*explore.Folder, func(), error) {
		s, err := explore.NewSweep(d, asked.shared, asked.axes, asked.seeds)
		if err == nil && asked.search.Ranges != nil {
			s, err = s.Searching(d, asked.search)
		}
		if err == nil {
			s, err = s.RankedBy(d, asked.rankBy)
		}
		if err != nil {
			return nil, nil, err
		}
		dir, err := newFolder(parent, d, names...)
		if err != nil {
			return nil, nil, err
		}
		folder, err := s.Run(ctx, d, dir, o)
		return folder, nil, err
	})
}

// newFolder makes one for a search of some data, and names it with some more words.
func newFolder(parent string, d *data.Dataset, words ...string) (string, error) {
	name := strings.ToLower(strings.TrimSuffix(filepath.Base(d.Name), filepath.Ext(d.Name)))
	return library.NewSweepFolder(parent, strings.Join(append([]string{name}, words...), "-"))
}

// incomplete reports whether the search on show lacks cells, or the likelihoods that it is to be ranked by.
func (t *exploreTab) incomplete() bool {
	return len(t.folder.Cells) < t.folder.Sweep.Size() || slices.ContainsFunc(t.folder.Cells, func(c explore.Cell) bool {
		r := c.Run
		return r == nil || t.rankBy == explore.ByLikelihood && r.Shape().Generates() && r.Validation != nil &&
			r.Validation.Likelihood == nil
	})
}

// resume makes what the search on show lacks.
func (t *exploreTab) resume() { t.goOnSearching(func(s *explore.Sweep) *explore.Sweep { return s }) }

// widen goes on with the search on show, beyond the edges that its best lies at.
func (t *exploreTab) widen() {
	if survey := t.survey.current().Survey; survey != nil {
		t.survey.brushes = nil // their rulers change
		t.goOnSearching(func(s *explore.Sweep) *explore.Sweep { return s.Widened(survey.Wider()) })
	}
}

func (t *exploreTab) goOnSearching(change func(*explore.Sweep) *explore.Sweep) {
	if t.folder == nil || t.running != nil {
		return
	}
	s, dir, d := change(t.folder.RankedBy(t.rankBy).Sweep), t.sweep, t.host.Session().Data()
	t.launch(func(ctx context.Context, o explore.SweepOptions) (folder *explore.Folder, _ func(), err error) {
		if d == nil || d.Source != s.Source {
			if d, err = data.Open(ctx, s.Source, nil); err != nil {
				return nil, nil, err
			}
		}
		folder, err = s.Run(ctx, d, dir, o)
		return folder, nil, err
	})
}

// launch runs a search in the background. If it succeeds, its then is called on the window's goroutine, unless that is nil.
func (t *exploreTab) launch(search func(context.Context, explore.SweepOptions) (f *explore.Folder, then func(), err error)) {
	r := &runningSweep{began: time.Now(), training: map[string]*train.Run{}, skipped: -1}
	options := explore.SweepOptions{Threads: t.host.Jobs().Threads(), Progress: r.progress, Training: r.train}
	t.host.Session().Pause() // the search needs every core
	t.running = r
	r.cancel = t.host.Jobs().StartJob(func(ctx context.Context) func() {
		folder, then, err := search(ctx, options)
		return func() {
			t.running = nil
			if folder != nil {
				t.show(folder)
				t.edits++
			}
			switch {
			case errors.Is(err, context.Canceled):
			case err != nil:
				t.host.Report(err)
			case then != nil:
				then()
			default:
				t.host.Say(fmt.Sprintf("The search finished in %.0f s.", time.Since(r.began).Seconds()))
			}
		}
	})
}

// latest is what the search's folder last held, or nil.
func (r *runningSweep) latest() *explore.Folder {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.folder
}

// inTraining gives the cells in progress by their files' names, and a number that changes with them.
func (r *runningSweep) inTraining() (map[string]*train.Run, int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.training), r.version
}

func (r *runningSweep) progress(done, total int, f *explore.Folder) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.skipped < 0 {
		r.skipped = done
	}
	r.folder, r.done, r.total = f, done, total
	r.version++
	maps.DeleteFunc(r.training, func(_ string, run *train.Run) bool { return run.Status != train.Interrupted })
}

func (r *runningSweep) train(c explore.Cell) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.training[c.File()] = c.Run
	r.version++
}

// status says how far the sweep has come, in words and as a share.
func (r *runningSweep) status() (string, float64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.total == 0 {
		return "Starting", 0
	}
	text := fmt.Sprintf("%d of %d runs", r.done, r.total)
	if trained := r.done - r.skipped; trained > 1 {
		left := time.Since(r.began) / time.Duration(trained) * time.Duration(r.total-r.done)
		if left > 90*time.Second {
			text += fmt.Sprintf(", about %.0f min to go", left.Minutes())
		} else {
			text += fmt.Sprintf(", about %.0f s to go", left.Truncate(5*time.Second).Seconds()+5)
		}
	}
	return text, float64(r.done) / float64(r.total)
}

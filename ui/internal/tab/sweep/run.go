package sweep

import (
	"context"
	"errors"
	"fmt"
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

// start checks a new sweep in the background, and runs it in a new folder.
func (t *sweepTab) start(d *data.Dataset, shared explore.Recipe, axes []explore.Axis, seeds int) {
	title := strings.ToLower(strings.TrimSuffix(filepath.Base(d.Name), filepath.Ext(d.Name)))
	for _, a := range axes {
		title += "-" + a.Name
	}
	by := t.rankBy
	t.launch(d, func() (s *explore.Sweep, dir string, err error) {
		s, err = explore.NewSweep(d, shared, axes, seeds)
		if err == nil {
			s, err = s.RankedBy(d, by)
		}
		if err == nil {
			dir, err = library.NewSweepFolder(t.chooser.dir(), title)
		}
		return s, dir, err
	})
}

// incomplete reports whether the sweep on show lacks cells, or the likelihoods that it is to be ranked by.
func (t *sweepTab) incomplete() bool {
	return t.folder != nil && slices.ContainsFunc(t.folder.Cells, func(c explore.Cell) bool {
		r := c.Run
		return r == nil || t.rankBy == explore.ByLikelihood && r.Shape().Generates() && r.Validation != nil &&
			r.Validation.Likelihood == nil
	})
}

// resume makes what the sweep on show lacks.
func (t *sweepTab) resume() {
	s, dir := t.folder.Sweep, t.dir
	if t.rankBy == explore.ByLikelihood {
		s = t.folder.RankedBy(t.rankBy).Sweep
	}
	t.launch(t.host.Session().Data(), func() (*explore.Sweep, string, error) { return s, dir, nil })
}

func (t *sweepTab) launch(d *data.Dataset, prepare func() (*explore.Sweep, string, error)) {
	r := &runningSweep{began: time.Now(), training: map[string]*train.Run{}, skipped: -1}
	options := explore.SweepOptions{Threads: t.host.Jobs().Threads(), Progress: r.progress, Training: r.train}
	t.host.Session().Pause() // the sweep needs every core
	t.running = r
	r.cancel = t.host.Jobs().StartJob(func(ctx context.Context) func() {
		var folder *explore.Folder
		s, dir, err := prepare()
		if err == nil && (d == nil || d.Source != s.Source) {
			d, err = data.Open(ctx, s.Source, nil)
		}
		if err == nil {
			folder, err = s.Run(ctx, d, dir, options)
		}
		return func() {
			t.running = nil
			if folder != nil {
				t.open(folder.Dir)
				t.folder = folder
			}
			if err == nil {
				t.host.Say(fmt.Sprintf("The sweep finished in %.0f s.", time.Since(r.began).Seconds()))
			} else if !errors.Is(err, context.Canceled) {
				t.host.Report(err)
			}
		}
	})
}

func (r *runningSweep) progress(done, total int, f *explore.Folder) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.skipped < 0 {
		r.skipped = done
	}
	r.folder, r.done, r.total = f, done, total
	r.version++
	for _, c := range f.Cells {
		if c.Run != nil && len(r.training) > 0 {
			delete(r.training, c.File())
		}
	}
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
		return "Starting…", 0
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

package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/internal/nearest"
	"kronoscope/model/internal/team"
	"kronoscope/model/train"
)

// SweepOptions say how a sweep is run. They never alter a cell.
type SweepOptions struct {
	Threads int // 0 means every core
	// Of Shards equal parts of the cells, only number Shard is trained. It counts
	// from 1. Zeros mean all cells.
	Shard, Shards int
	// Guard says whether a results.csv that is in the folder already may be replaced.
	Guard output.Guard

	// The rest may be nil, and are called by one goroutine at a time.

	// Progress is told how many of this shard's cells are done, and what the folder holds.
	Progress func(done, total int, f *Folder)
	// Training is shown a cell about ten times a second while it trains.
	Training func(Cell)
	// Warn is told of a file that was set aside, and if results.csv could not be replaced.
	Warn func(text string)
}

// Run trains the cells that dir lacks, several at once, and keeps its results.csv
// up to date. Any number of processes may do so in one folder. If the context
// ends, Run returns the folder together with the context's error, and a later
// Run goes on from there.
func (s *Sweep) Run(ctx context.Context, d *data.Dataset, dir string, o SweepOptions) (*Folder, error) {
	if d.Fingerprint() != s.Fingerprint {
		return nil, fmt.Errorf("%s is not the data that this sweep was made for (%s): its images or labels differ, "+
			"because the files have changed or because this release reads them differently", d.Name, s.Data)
	}
	o.Guard.ProtectData(d)
	if err := o.Guard.Check(filepath.Join(dir, resultsName), output.SweepResults); err != nil {
		return nil, err
	}
	if old, err := OpenFolder(dir); err == nil && old.Sweep.oldPresets && old.holdsAllOf(s) {
		if o.Progress != nil {
			o.Progress(len(s.Cells()), len(s.Cells()), old)
		}
		return old.RankedBy(cmp.Or(s.RankBy, old.Sweep.RankBy)), nil
	}
	s, err := s.claim(d, dir)
	if err != nil {
		return nil, err
	}
	w := &sweeper{Sweep: s, data: d, dir: dir, options: o}
	pending, err := w.pendingCells()
	if err != nil {
		return nil, err
	}
	if err := w.publish(0); err != nil {
		return nil, err
	}

	jobs := make([]Job, len(pending))
	for i, c := range pending {
		jobs[i] = Job{Name: c.String(), Do: func(ctx context.Context, _ func(float64)) error {
			if err := w.complete(ctx, c); err != nil {
				return err
			}
			return w.publish(1)
		}}
	}
	err = Runner{Threads: o.Threads}.Run(nearest.WithCache(ctx), jobs)
	w.nextPublish = time.Time{}
	err = errors.Join(err, w.publish(0))
	if w.publishErr != nil && o.Warn != nil {
		o.Warn(fmt.Sprintf("%v; the cells are kept, and running the sweep again brings it up to date", w.publishErr))
	}
	return w.folder, err
}

// sweeper is one call of [Sweep.Run].
type sweeper struct {
	*Sweep
	data    *data.Dataset
	dir     string
	options SweepOptions

	baselines baselines

	mu          sync.Mutex // guards the rest, and the options' functions
	folder      *Folder
	done, total int
	nextPublish time.Time // results.csv is left alone until then
	publishErr  error     // why it could not be replaced, as while Excel has it open
}

// pendingCells returns the shard's cells that are still to be trained, and renames any
// files that have their names. Those that have their Run are only to be measured again.
func (w *sweeper) pendingCells() (pending []Cell, err error) {
	w.folder, err = OpenFolder(w.dir)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for i, c := range w.Cells() {
		if w.options.Shards > 0 && i%w.options.Shards != w.options.Shard-1 {
			continue
		}
		w.total++
		file, exists := w.folder.seen[c.File()]
		if file.run != nil {
			if settings, _ := w.settings(w.data, c); file.run.Start == settings {
				if w.lacksLikelihood(file.run) {
					c.Run = file.run
					pending = append(pending, c)
				} else {
					w.done++
				}
				continue
			}
			file.err = fmt.Errorf("%s was trained with other defaults than this release has", w.path(c))
		}
		if exists {
			if err := w.setAside(w.path(c), file.err); err != nil {
				return nil, err
			}
		}
		pending, wanted[c.File()] = append(pending, c), true
	}
	// A process that was killed while it saved leaves the cell's name and some digits.
	entries, err := os.ReadDir(w.dir)
	for _, e := range entries {
		if name := strings.TrimRight(e.Name(), "0123456789"); name != e.Name() && wanted[name] {
			_ = os.Remove(filepath.Join(w.dir, e.Name())) // it is only a leftover
		}
	}
	return pending, err
}

// threads is how many a cell may use for its next piece of work. The last cells get those that have fallen idle.
func (w *sweeper) threads() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return max(team.Count(w.options.Threads)/(w.total-w.done), 1)
}

func (w *sweeper) path(c Cell) string { return filepath.Join(w.dir, c.File()) }

// setAside renames a file that is in a cell's way, since it may be someone's work.
func (w *sweeper) setAside(path string, reason error) error {
	renamed := path + ".old"
	for n := 2; ; n++ {
		if _, err := os.Lstat(renamed); err != nil {
			break
		}
		renamed = fmt.Sprintf("%s.%d.old", path, n)
	}
	if err := os.Rename(path, renamed); err != nil {
		return err
	}
	if w.options.Warn != nil {
		w.options.Warn(fmt.Sprintf("%v; it is kept as %s, and the cell is trained again", reason, filepath.Base(renamed)))
	}
	return nil
}

// publish counts finished cells, and reports. In a large sweep of quick cells it
// skips some updates, so that they take a tenth of one thread's time at most.
func (w *sweeper) publish(finished int) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.done += finished
	if began := time.Now(); began.After(w.nextPublish) {
		f, err := w.folder.publish()
		_, inUse := errors.AsType[*os.LinkError](err)
		if err != nil && !inUse {
			return err
		}
		w.publishErr = err
		w.folder, w.nextPublish = f, began.Add(10*time.Since(began))
	}
	if w.options.Progress != nil {
		w.options.Progress(w.done, w.total, w.folder)
	}
	return nil
}

func (w *sweeper) show(c Cell, r *train.Run) {
	if w.options.Training != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.options.Training(Cell{c.Choices, r})
	}
}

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
	"kronoscope/model/internal/team"
	"kronoscope/model/train"
)

// SweepOptions say how a sweep is run. They never alter a cell, though the trials that a search chooses
// depend on which have finished by then.
type SweepOptions struct {
	Threads int // 0 means every core
	// Of Shards equal parts of the cells, only number Shard is trained. It counts
	// from 1. Zeros mean all cells.
	Shard, Shards int
	// After Until, unless that is zero, a search begins no trial beyond the fewest that can show anything.
	Until time.Time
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
	s, err := s.withBase(dir)
	if err == nil {
		s, err = s.claim(d, dir)
	}
	if err != nil {
		return nil, err
	}
	w := &sweeper{Sweep: s, data: d, dir: dir, options: o}
	jobs, err := w.jobs()
	if err != nil {
		return nil, err
	}
	if err := w.publish(0); err != nil {
		return nil, err
	}

	err = Runner{Threads: o.Threads}.Run(ctx, jobs)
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
	leftovers map[string][]string // by the name of their cell's file
	proposing sync.Mutex          // so that each trial is chosen knowing of those before it

	mu          sync.Mutex // guards the rest, and the options' functions
	folder      *Folder
	done, total int
	nextPublish time.Time // results.csv is left alone until then
	publishErr  error     // why it could not be replaced, as while Excel has it open
}

// takes reports whether cell or trial i, from 0, is this shard's.
func (o SweepOptions) takes(i int) bool { return o.Shards == 0 || i%o.Shards == o.Shard-1 }

// jobs returns the shard's work.
func (w *sweeper) jobs() (jobs []Job, err error) {
	if w.folder, err = OpenFolder(w.dir); err != nil {
		return nil, err
	}
	// A process that was killed while it saved leaves the cell's name and some digits.
	entries, err := os.ReadDir(w.dir)
	if err != nil {
		return nil, err
	}
	w.leftovers = map[string][]string{}
	for _, e := range entries {
		if name := strings.TrimRight(e.Name(), "0123456789"); name != e.Name() {
			w.leftovers[name] = append(w.leftovers[name], e.Name())
		}
	}
	if w.Ranges != nil {
		return w.trialJobs()
	}
	var cells []Cell
	for i, c := range w.Cells() {
		if w.options.takes(i) {
			cells = append(cells, c)
		}
	}
	w.total = len(cells)
	cells, err = w.pending(cells)
	for _, c := range cells {
		jobs = append(jobs, Job{Name: c.String(), Do: func(ctx context.Context, _ func(float64)) error {
			if err := w.complete(ctx, c, nil); err != nil {
				return err
			}
			return w.publish(1)
		}})
	}
	return jobs, err
}

// pending returns those of some cells that are still to be trained, and renames any
// files that have their names. Those that have their Run are only to be measured again.
func (w *sweeper) pending(cells []Cell) (pending []Cell, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, c := range cells {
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
		for _, name := range w.leftovers[c.File()] {
			_ = os.Remove(filepath.Join(w.dir, name)) // it is only a leftover
		}
		pending = append(pending, c)
	}
	return pending, nil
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
		c.Run = r
		w.options.Training(c)
	}
}

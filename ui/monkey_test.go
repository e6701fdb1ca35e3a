//go:build e2e && linux

package ui

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/model/runtest"
)

var (
	monkeyFor  = flag.Duration("monkey", 0, "play for this `TIME`, and fail on any freeze over a second")
	monkeySeed = flag.Uint64("monkey-seed", 1, "the `SEED` of the monkey's choices")
)

const shortPlay = 40 * time.Second // on a loaded machine, the monkey just gets less done

// TestMonkey clicks, drags and types at random in the real window. It stops at the
// first panic, even one that the window survives. Freezes are told at the end.
func TestMonkey(t *testing.T) {
	m := &monkey{realWindow: openRealWindow(t), rng: rand.New(rand.NewPCG(*monkeySeed, 0)), visited: map[string]int{}}
	defer m.conclude()
	log.SetOutput(fyneErrors{t})
	defer log.SetOutput(os.Stderr)
	m.furnish(t)
	m.slowLoads()

	defer m.watchForFreezes()()
	for began := time.Now(); !m.panicked && time.Since(began) < cmp.Or(*monkeyFor, shortPlay); {
		m.move()
	}
}

// fyneErrors fails a test when Fyne logs that it was asked to focus something that is not on show.
type fyneErrors struct{ t *testing.T }

func (f fyneErrors) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "Failed to focus") {
		f.t.Errorf("%s%s", line, debug.Stack())
	}
	return os.Stderr.Write(line)
}

// furnish gives the monkey things to open.
func (m *monkey) furnish(t *testing.T) {
	run, junk := filepath.Join(m.work, "run.npz"), filepath.Join(m.work, "junk.npz")
	m.must(errors.Join(runtest.Trained(t, m.data, "model=classmvrbm").Save(run), os.WriteFile(junk, []byte("junk"), 0o644)))
	m.droppable = []string{m.data.Source.Data, run, junk, runtest.Sweep(t, m.data, "lr=0.01,0.1")}
}

// slowLoads holds up half of the window's tasks, as large files would, so that runs arrive in the middle of other things.
func (m *monkey) slowLoads() {
	const longestLag = 2 * time.Second
	rng := rand.New(rand.NewPCG(*monkeySeed, 1))
	m.inWindow(func() {
		m.w.session.Jobs.Lag = func() time.Duration { return time.Duration(max(0, 2*rng.Float64()-1) * float64(longestLag)) }
	})
}

// A freeze is more than a second in which the window took in no events.
type freeze struct {
	length time.Duration
	queued time.Duration // of that, the window's thread was ready but had no core
	stack  []byte
}

// timeQueued is how long the main thread has waited for a core in all, or 0 if the kernel does not say.
func timeQueued() time.Duration {
	var running, queued time.Duration
	text, _ := os.ReadFile("/proc/self/schedstat")
	_, _ = fmt.Sscan(string(text), &running, &queued)
	return queued
}

// watchForFreezes times every gap between two occasions on which the window takes in events, until
// stop is called. The wait of inWindow would not do: it spans several frames, and each takes events.
func (m *monkey) watchForFreezes() (stop func()) {
	turns, stopped := make(chan time.Time, 1000), make(chan struct{})
	pulse := fyne.NewAnimation(24*time.Hour, func(float32) {
		select {
		case turns <- time.Now():
		default:
		}
	})
	fyne.Do(pulse.Start)
	var watching sync.WaitGroup
	watching.Go(func() {
		for last, lastQueued, frozenAt := time.Now(), timeQueued(), []byte(nil); ; {
			select {
			case <-stopped:
				return
			case <-time.After(time.Second):
				frozenAt = mainStack()
			case now := <-turns:
				gap, queued := now.Sub(last), timeQueued()
				if gap > time.Second {
					m.freezes = append(m.freezes, freeze{gap, queued - lastQueued, frozenAt})
				}
				m.longest, last, lastQueued, frozenAt = max(m.longest, gap), now, queued, nil
			}
		}
	})
	return func() {
		close(stopped)
		watching.Wait()
	}
}

// conclude fails the test for each panic, and in a long play for freezes, and says where the monkey went.
func (m *monkey) conclude() {
	outcome, reports := m.close(), m.reports()
	for _, text := range reports {
		m.Errorf("PANIC by move %d: %s", len(m.moves), text)
	}
	if outcome != nil {
		m.Errorf("the window ended with: %v", outcome)
	}
	if m.Failed() {
		m.Logf("its last moves:\n%s", strings.Join(m.moves[max(len(m.moves)-20, 0):], "\n"))
	} else if *monkeyFor > 0 {
		for _, k := range m.w.tabs.kinds {
			if name := tabName(k.Title); m.visited[name] == 0 {
				m.Errorf("the monkey never saw the tab %s", name)
			}
		}
	}
	if *monkeyFor > 0 {
		m.tellOfFreezes()
	}
	m.Logf("seed %d: %d moves, %d panics, %d freezes, the longest gap %v, in %v",
		*monkeySeed, len(m.moves), len(reports), len(m.freezes), m.longest, m.visited)
}

func (m *monkey) tellOfFreezes() {
	const mostStacks = 3
	slices.SortFunc(m.freezes, func(a, b freeze) int { return cmp.Compare(b.length-b.queued, a.length-a.queued) })
	for i, f := range m.freezes {
		if i >= mostStacks {
			f.stack = nil
		}
		m.Errorf("FREEZE of %v, of which the window spent %v waiting for a core\n%s",
			f.length.Round(time.Millisecond), f.queued.Round(time.Millisecond), f.stack)
	}
}

package team

import (
	"slices"
	"testing"
	"time"
)

// simulate runs jobs for ten seconds of a made-up clock. Shared, one takes 60 µs and
// every so many stall for 4 ms; alone, it takes 100 µs. It returns the mean time of a job.
func simulate(stallEvery int) time.Duration {
	var s stalls
	start := time.Unix(1e9, 0)
	now, jobs, shared := start, 0, 0
	for ; now.Sub(start) < 10*time.Second; jobs++ {
		if s.alone(now) {
			now = now.Add(100 * time.Microsecond)
			continue
		}
		shared++
		waited := 10 * time.Microsecond
		if shared%stallEvery == 0 {
			waited = 4 * time.Millisecond
		}
		now = now.Add(50*time.Microsecond + waited)
		s.note(now, waited, 50*time.Microsecond)
	}
	return now.Sub(start) / time.Duration(jobs)
}

func TestTheCallerWorksAloneOnlyWhereThatIsQuicker(t *testing.T) {
	if busy := simulate(50); busy > 103*time.Microsecond {
		t.Errorf("beside a busy program a job takes %v, and alone it would take 100µs", busy)
	}
	if quiet := simulate(1000); quiet > 65*time.Microsecond {
		t.Errorf("with rare stalls a job takes %v, and shared it would take 64µs", quiet)
	}
}

func TestACallerAloneDoesEveryPart(t *testing.T) {
	withCores(t, 2)
	team := New(2)
	defer team.Close()
	team.stalls.aloneTill = time.Now().Add(time.Hour)
	threads := make(tally, 2)
	team.Run(5, jobFunc(func(_, thread int) { threads[thread]++ }))
	if !slices.Equal(threads, tally{5, 0}) {
		t.Errorf("the threads did %v parts", threads)
	}
}

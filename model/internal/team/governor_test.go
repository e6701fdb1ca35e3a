package team

import (
	"testing"
	"time"
)

// machine gives the times of steps. One that is shared stalls for 4 ms after every so long.
type machine struct{ alone, shared, stallEvery time.Duration }

// run returns the time that the governor takes over so many steps, as a multiple of the better of
// always sharing and never. The clock that it reads ticks once in so long.
func (m machine) run(g *governor, steps int, tick time.Duration) float64 {
	const stall = 4 * time.Millisecond
	var now, sinceStall time.Duration
	for range steps {
		before := now
		if g.alone {
			now += m.alone
		} else {
			now, sinceStall = now+m.shared, sinceStall+m.shared
		}
		if sinceStall >= m.stallEvery {
			now, sinceStall = now+stall, 0
		}
		g.note(now.Truncate(tick) - before.Truncate(tick))
	}
	sharing := float64(m.shared) * (1 + float64(stall)/float64(max(m.stallEvery, m.shared)))
	return float64(now) / float64(steps) / min(float64(m.alone), sharing)
}

func TestTheGovernorFindsTheQuickerWay(t *testing.T) {
	const µs = time.Microsecond
	quiet, busy := machine{100 * µs, 60 * µs, time.Second}, machine{100 * µs, 70 * µs, 4000 * µs}
	for _, clock := range []struct{ grain, tick time.Duration }{{1000 * µs, 1}, {16000 * µs, 15625 * µs}} {
		g := governor{grain: clock.grain}
		// One governor meets them all in turn, so each must undo what the one before taught it.
		machines := []machine{quiet, busy, quiet, {time.Second, time.Second / 2, time.Hour}, busy, {20 * µs, 30 * µs, time.Hour}, quiet}
		for i, m := range machines {
			if got := m.run(&g, 1_000_000, clock.tick); got > 1.08 {
				t.Errorf("with a tick of %v, machine %d took %.2f times as long as need be", clock.tick, i, got)
			}
		}
	}
}

func TestARestingTeamLeavesJobsToTheCaller(t *testing.T) {
	withCores(t, 2)
	team := New(2)
	defer team.Close()
	for !team.governor.alone {
		team.Took(time.Millisecond)
	}
	byThread := make(tally, 2)
	team.Run(4, jobFunc(func(_, thread int) {
		time.Sleep(time.Millisecond)
		byThread[thread]++
	}))
	if byThread[0] != 4 {
		t.Errorf("the threads took %v parts", byThread)
	}
}

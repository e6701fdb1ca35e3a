package team

import (
	"runtime"
	"time"
)

// governor decides whether steps are shared or taken alone. Threads that meet thousands of times
// a second all wait whenever the system sets one aside for another program, and that can cost
// more than sharing gains. So it adds up the time that sharing saves against steps on one thread,
// and when that sum falls below zero it rests: for a while, steps are taken on one thread.
type governor struct {
	grain time.Duration // the unit of the times below
	alone bool

	// The present stretch, shared or alone.
	steps   int
	elapsed time.Duration
	rest    time.Duration // how long it lasts, if alone
	credit  time.Duration

	solo time.Duration // the mean step of the last rest; 0 before the first
}

// In grains.
const (
	overdraft  = 2
	mostCredit = 16 // a rare stall is paid from this
	mostRest   = 1000
	// A rest of one grain measures solo afresh after so long, and so many steps.
	measureAfter, measureSteps = 128, 64
)

// A rest lasts patience times as long as the attempt before it lost. Failed attempts
// therefore cost this small a part of the time.
const patience = 32

func newGovernor() governor {
	if runtime.GOOS == "windows" {
		return governor{grain: 16 * time.Millisecond} // its clock may tick no more often
	}
	return governor{grain: time.Millisecond}
}

func (g *governor) note(step time.Duration) {
	g.steps, g.elapsed = g.steps+1, g.elapsed+step
	if g.alone {
		if g.elapsed >= g.rest {
			*g = governor{grain: g.grain, solo: g.elapsed / time.Duration(g.steps)}
		}
		return
	}
	var lost time.Duration
	if g.solo > 0 {
		g.credit = min(g.credit+g.solo-step, mostCredit*g.grain)
		lost = g.elapsed - time.Duration(g.steps)*g.solo
	}
	if g.credit < -overdraft*g.grain || g.elapsed > measureAfter*g.grain && g.steps > measureSteps {
		*g = governor{grain: g.grain, alone: true, rest: min(max(patience*lost, g.grain), mostRest*g.grain)}
	}
}

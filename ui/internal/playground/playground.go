// Package playground holds the state of the small machines that a user can touch, and pictures
// them: a memory, a machine to work by hand, and one that fits points on a plane. Lessons set them
// up with a [Script]. It knows nothing of Fyne, and package toy has the mathematics.
package playground

import (
	"cmp"
	"time"

	"kronoscope/ui/internal/jobs"
)

// Machines holds one of each. The zero value is ready, and belongs to the goroutine of the queue that it is given.
type Machines struct {
	// Seed picks first weights, noise, random patterns and damage. 0 means 1.
	Seed uint64
	// Hurry does at full speed what would be paced for the eye.
	Hurry bool

	hand       *Hand
	memory     *Memory
	plane      *Plane
	capacities capacities

	current machine  // that was last asked for
	pending []action // of its script
	handed  *Work    // the latest from [Machines.WorkOf]
}

// A machine is the state of one page.
type machine interface {
	// work does what is due in a frame.
	work(f frame)
	// busy reports whether an action is still under way, or the figures are behind.
	busy() bool
	do(a action) error

	// save and load move what a user can hand in, and measure brings the figures up to date without a queue.
	save(*Work)
	load(*Work) error
	measure() error
}

// A frame is a turn of the window's loop.
type frame struct {
	queue *jobs.Queue
	now   time.Time
	hurry bool
}

func (m *Machines) seed() uint64 { return cmp.Or(m.Seed, 1) }

// Hand is the machine to work by hand. Like the others, it is replaced when a script begins.
func (m *Machines) Hand() *Hand {
	if m.hand == nil {
		m.hand = newHand(m.seed())
	}
	return m.hand
}

// Memory is the memory. Unless a script has made it, its pad is damaged and ready for a recall.
func (m *Machines) Memory() *Memory {
	if m.memory == nil {
		m.memory = newMemory(m.seed(), &m.capacities)
		m.memory.Damage(UsualDamage)
	}
	return m.memory
}

// Plane is the machine on the plane. Unless a script has made it, it is learning from the start.
func (m *Machines) Plane() *Plane {
	if m.plane == nil {
		m.plane = newPlane(m.seed())
		m.plane.Play()
	}
	return m.plane
}

// Begin puts a machine in its first state, and starts on the script.
func (m *Machines) Begin(s Script) {
	m.current, m.pending = nil, s.actions
	if s.fresh != nil {
		m.current = s.fresh(m)
		m.goOn()
	}
}

// goOn does the script's actions, up to one that takes time.
func (m *Machines) goOn() {
	for len(m.pending) > 0 && !m.current.busy() {
		_ = m.current.do(m.pending[0]) // they were tried when read, so only the user's own changes can stand in the way
		m.pending = m.pending[1:]
	}
}

// Work does what is due for the latest script. Call it every frame.
func (m *Machines) Work(q *jobs.Queue, now time.Time) {
	if m.current != nil {
		m.goOn()
		m.current.work(frame{q, now, m.Hurry})
	}
}

// WorkOn is [Machines.Work] for the machine on show, which is one of the three. The others wait.
func (m *Machines) WorkOn(shown machine, q *jobs.Queue, now time.Time) {
	if shown == m.current {
		m.goOn()
	}
	shown.work(frame{q, now, m.Hurry})
}

// Settled reports whether the latest script is over, and its machine's figures are up to date.
func (m *Machines) Settled() bool {
	return m.current == nil || len(m.pending) == 0 && !m.current.busy()
}

// must is for what can fail only through a fault in the program, such as making a machine from fixed settings.
func must[T any](v T, err error) T {
	if err != nil {
		panic("playground: " + err.Error())
	}
	return v
}

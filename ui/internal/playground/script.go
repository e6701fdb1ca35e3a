package playground

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Script sets a machine up, from its first state. docs/small-machines.md lists the actions.
type Script struct {
	// Page is the machine's place in the window, as the command line spells it.
	Page string

	name    string // of the machine, with which its figures' names begin
	current func(*Machines) machine
	fresh   func(*Machines) machine
	actions []action
}

// An action is a word and what follows it. An equals sign counts as a space.
type action struct {
	word    string
	rest    []string
	written string
}

var scripts = map[string]Script{
	"hand": {Page: "understand-by-hand", current: func(m *Machines) machine { return m.Hand() }, fresh: func(m *Machines) machine {
		m.hand = newHand(m.seed())
		return m.hand
	}},
	"memory": {Page: "understand-memory", current: func(m *Machines) machine { return m.Memory() }, fresh: func(m *Machines) machine {
		m.memory = newMemory(m.seed(), &m.capacities)
		return m.memory
	}},
	"plane": {Page: "understand-plane", current: func(m *Machines) machine { return m.Plane() }, fresh: func(m *Machines) machine {
		m.plane = newPlane(m.seed())
		return m.plane
	}},
}

// Parse reads actions, separated by commas, for the machine "hand", "memory" or "plane". Only [Script.Try] checks them.
func Parse(name, text string) (Script, error) {
	s, known := scripts[name]
	if !known {
		return s, fmt.Errorf("there is no machine %q; there are hand, memory and plane", name)
	}
	s.name = name
	for part := range strings.SplitSeq(text, ",") {
		words := strings.Fields(strings.NewReplacer("=", " ", "−", "-").Replace(strings.ToLower(part)))
		if len(words) > 0 {
			s.actions = append(s.actions, action{words[0], words[1:], strings.TrimSpace(part)})
		}
	}
	return s, nil
}

// Try takes each action, short of any training, on a machine of its own.
func (s Script) Try() error {
	trial := s.fresh(new(Machines))
	for _, a := range s.actions {
		if err := trial.do(a); err != nil {
			return fmt.Errorf("%q: %w", a.written, err)
		}
	}
	return nil
}

// A verb is a row of a machine's table of actions.
type verb struct {
	word string
	do   func(action) error
}

// plain makes a verb that nothing may follow.
func plain(word string, do func()) verb {
	return verb{word, func(a action) error {
		if len(a.rest) > 0 {
			return fmt.Errorf("%s takes nothing after it: put a comma between actions", word)
		}
		do()
		return nil
	}}
}

// whole makes a verb that takes a whole number.
func whole(word string, least, most int, do func(int)) verb {
	return verb{word, func(a action) error {
		n, err := strconv.Atoi(a.text())
		if err != nil || n < least || n > most {
			return fmt.Errorf("%s takes a whole number from %d to %d", word, least, most)
		}
		do(n)
		return nil
	}}
}

func (a action) text() string { return strings.Join(a.rest, " ") }

func (a action) number(least, most float64) (float64, error) {
	v, err := strconv.ParseFloat(a.text(), 64)
	if err != nil || !(v >= least && v <= most) {
		return 0, fmt.Errorf("%s takes a number from %v to %v", a.word, least, most)
	}
	return v, nil
}

// among does the action by the table, or says what actions there are.
func (a action) among(verbs []verb) error {
	if i := slices.IndexFunc(verbs, func(v verb) bool { return v.word == a.word }); i >= 0 {
		return verbs[i].do(a)
	}
	var words []string
	for _, v := range verbs {
		words = append(words, v.word)
	}
	return fmt.Errorf("there is no action %q; there are %s", a.word, strings.Join(words, ", "))
}

// A Figure is a number that a lesson can quote or check. It is NaN while the machine does not have it.
type Figure struct {
	Name  string
	Share bool // it reads best as a percentage
	// Measured says that [Script.Measure] gives it, so that it can be a goal.
	Measured bool
	Of       func(*Machines) float64
}

// Figures lists those of every machine.
var Figures = slices.Concat(handFigures, memoryFigures, planeFigures)

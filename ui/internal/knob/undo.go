package knob

import (
	"fmt"
	"time"
)

// A History remembers how knobs were turned, so that they can be turned back. The zero value is empty.
type History struct{ turns []turn }

// A turn is one change of a knob. A drag, with all its values on the way, is one turn.
type turn struct {
	knob     *Knob
	from, to string
	at       time.Time
}

func (h *History) add(t turn) {
	const pause = 700 * time.Millisecond
	if n := len(h.turns); n > 0 && h.turns[n-1].knob == t.knob && (t.knob.dragged || t.at.Sub(h.turns[n-1].at) < pause) {
		t.from, h.turns = h.turns[n-1].from, h.turns[:n-1]
	}
	if t.from != t.to {
		h.turns = append(h.turns, t)
	}
}

// Undo turns the last knob back, and says what it did. It passes over knobs that something
// else has set since, such as a new model's defaults. The weights stay as they are.
func (h *History) Undo() string {
	for len(h.turns) > 0 {
		last := h.turns[len(h.turns)-1]
		h.turns = h.turns[:len(h.turns)-1]
		if k := last.knob; k.value() == last.to {
			k.set(last.from)
			return fmt.Sprintf("%s is %s again. To take back what was learned too, rewind along the timeline.",
				k.setting.Label, k.setting.To(last.from).Shown())
		}
	}
	return "There is no knob to turn back."
}

// value returns the setting's value, counting a change that the run has yet to make.
func (k *Knob) value() string {
	if k.pending != "" {
		return k.pending
	}
	return k.setting.Get(k.host.Session().Run().Settings)
}

// Set changes the setting, as typing the value does.
func (k *Knob) Set(value string) {
	from := k.value()
	k.set(value)
	k.history.add(turn{k, from, k.value(), k.host.Kit().Now})
	k.dragged = k.held()
}

func (k *Knob) held() bool {
	for _, slider := range k.Sliders {
		if slider.Held() {
			return true
		}
	}
	return false
}

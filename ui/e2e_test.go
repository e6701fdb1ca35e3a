//go:build e2e && linux

package ui

import (
	"path/filepath"
	"slices"
	"testing"

	"kronoscope/model/train"
)

func TestE2ERealWindowSavesWhatItsKnobsDid(t *testing.T) {
	d := newXServer(t)
	program := d.launch("--epochs", "1000")

	for _, name := range mainKnobs {
		k := d.plan.sidebar.knobs[name]
		d.awaitChange(name, d.place(k.field), func() {
			d.point(k.sliders[0], 0.5)
			d.xdotool("mousedown 1 sleep 0.1 mousemove_relative -- -10 0 sleep 0.1 mousemove_relative -- -10 0 sleep 0.1 mouseup 1")
		})
	}
	d.awaitChange("the save dialog", d.place(d.plan.sidebar.pickers.data), func() { d.xdotool("key ctrl+s") })
	d.xdotool("type steered")
	d.xdotool("key Return")

	var saved *train.Run
	d.await("the run file", func() bool {
		saved, _ = train.Open(filepath.Join(d.folder, "steered.npz"))
		return saved != nil
	})
	for _, name := range mainKnobs {
		setting, _ := train.Lookup(name)
		now := train.Choice{Name: name, Value: setting.Get(saved.Settings)}
		if now.Value == setting.Get(saved.Start) || !slices.ContainsFunc(saved.Changes, func(c train.Change) bool { return c.Choice == now }) {
			t.Errorf("%s is %s, and the changes are %v", name, now.Value, saved.Changes)
		}
	}

	if err := stop(program); err != nil {
		t.Errorf("on SIGTERM: %v", err)
	}
	last, err := train.Open(loadPreferences(filepath.Join(d.folder, "kronoscope")).LastRun)
	if err != nil || last.Step < saved.Step || last.Settings != saved.Settings {
		t.Errorf("the run was not kept on closing: %v", err)
	}
}

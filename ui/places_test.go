package ui

import (
	"testing"

	"kronoscope/model/runtest"
)

func TestFormerNamesLeadToTheirPlaces(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	for former, name := range formerNames {
		w.tabs.show("train")
		w.tabs.showPlace(former)
		if err := (Options{Tab: former}).Check(); err != nil || !onTab(w, name) {
			t.Errorf("%s does not lead to %s: %v", former, name, err)
		}
	}
}

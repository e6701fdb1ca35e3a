package dialog

import (
	"strings"
	"testing"
	"time"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/host/hosttest"
	"kronoscope/ui/internal/plot/compare"
)

func TestFindGoodSettingsMendsBadKnobs(t *testing.T) {
	d := runtest.Bars(t, true)
	h := hosttest.New(t, runtest.Untrained(t, d, "lr=1000", "momentum=0.999", "hidden=3x2", "epochs=20"), d, "")
	// On a clock that stands still, no trial is cut short however slow the machine.
	now := h.Kit().Now
	tuner := showTune(h, func() time.Time { return now })
	h.Until("applied", func() bool { return h.Session().Serial() == 2 && h.Session().Finished() })
	if s := h.Session().Run().Settings; s.Rate > 10 || s.Momentum == 0.999 ||
		!strings.Contains(compare.Words(tuner.found.Load().Trials[0].Choices), "hidden") || !strings.Contains(tuner.verdict.Text, "lr ") {
		t.Errorf("%s The run has %+v", tuner.verdict.Text, s)
	}
}

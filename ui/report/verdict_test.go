package report

import (
	"math"
	"regexp"
	"strings"
	"testing"

	"kronoscope/model"
	"kronoscope/model/study"
	"kronoscope/ui/internal/picture"
)

func measured(kind model.Kind, paper float64, splits ...float64) Row {
	r := Row{
		Model: kind.Title(), Measure: accuracy, Status: Finished, Paper: paper, tested: 10000,
		setup: study.Setup{Benchmark: study.ETH80, Model: kind},
	}
	r.set(splits...)
	return r
}

func TestALeadHasTheIntervalOfAPairedTTest(t *testing.T) {
	// The differences are 1 to 5 hundredths: mean 0.03, standard error 0.01/√2, and t is 2.776.
	by, margin := lead(measured(model.RBM, 0, 0.51, 0.62, 0.73, 0.84, 0.95), measured(model.RBM, 0, 0.5, 0.6, 0.7, 0.8, 0.9))
	if math.Abs(by-0.03) > 1e-9 || math.Abs(margin-0.02776/math.Sqrt2) > 1e-5 {
		t.Errorf("a lead of %v ± %v", by, margin)
	}
	if _, margin := lead(measured(model.RBM, 0, 0.5), measured(model.RBM, 0, 0.5)); math.Abs(margin-0.0098*math.Sqrt2) > 1e-5 {
		t.Errorf("one split gives ± %v", margin)
	}
}

func TestAClaimIsJudgedByItsWorstRival(t *testing.T) {
	ours := measured(model.MVGRBM, 0, 0.80, 0.82, 0.84)
	weak, erratic := measured(model.RBM, 0, 0.70, 0.721, 0.74), measured(model.IGBRBM, 0, 0.99, 0.70, 0.95)
	steady := measured(model.MVRBM, 0, 0.81, 0.831, 0.85)
	for _, c := range []struct {
		rivals   []Row
		want     Finding
		evidence string
	}{
		{[]Row{weak}, Holds, ", RBM 0.7203"},
		{[]Row{weak, erratic}, NotShown, "IGBRBM"},
		{[]Row{weak, erratic, steady}, Fails, "MVRBM 0.8303: a lead of −0.0103"},
		{[]Row{ours}, NotShown, "+0.0000"},
		{[]Row{weak, {Status: NotRun}}, NotTested, "not run"},
	} {
		if v := beats("", Row.title, ours, c.rivals...); v.Finding != c.want || !strings.Contains(v.Evidence, c.evidence) {
			t.Errorf("got %+v, want %q with %q", v, c.want, c.evidence)
		}
	}
}

func TestATieRefutesOnlyALeadThatItRulesOut(t *testing.T) {
	ours := measured(model.ClassMVRBM, 0.9, 0.90, 0.91, 0.90)
	for paper, want := range map[float64]Finding{0.5: Fails, 0.899: NotShown} {
		if got := finding(ours, measured(model.ClassRBM, paper, 0.91, 0.90, 0.901)); got != want {
			t.Errorf("beside a printed %v: %s", paper, got)
		}
	}
	if got := finding(ours, measured(model.ClassRBM, 0.5, 0.91, 0.90, 0.89)); got != NotShown {
		t.Errorf("a small and doubtful lead: %s", got)
	}
}

func TestBaselinesAreCalledTooLowOnlyWhereOursShowIt(t *testing.T) {
	fair := []Row{
		measured(model.IGBRBM, 0.875, 0.88), measured(model.MVGRBM, 0.5, 0.9),
		measured(model.RBM, 0.4, 0.85), measured(model.RBM, 0.8, 0.86),
	}
	if v, _ := judgeBaselines(fair, study.ETH80); v.Finding != Holds {
		t.Errorf("got %+v", v)
	}
	v, _ := judgeBaselines(append(fair, measured(model.MVRBM, 0.39, 0.86)), study.ETH80)
	if v.Finding != Fails || !strings.Contains(v.Evidence, "ETH-80 baselines are far too low. MVRBM") {
		t.Errorf("got %+v", v)
	}
	if _, tested := judgeBaselines(fair, study.Ballet); tested {
		t.Error("Ballet was judged without a result")
	}
}

func TestConvergenceIsJudgedOverTheEpochsInCommon(t *testing.T) {
	x := []float64{0, 1, 5, 10}
	quick := picture.Series{X: x, Y: []float64{1, 0.52, 0.5, 0.5}}
	slow := picture.Series{X: append(x, 20), Y: []float64{1, 0.4, 0.3, 0.2, 0.1}}
	if v := judgeCurves(quick, []picture.Series{slow}); v[0].Finding != Holds || v[1].Finding != Fails {
		t.Errorf("got %+v", v)
	}
	v := judgeCurves(slow, []picture.Series{quick})
	if v[0].Finding != Fails || v[1].Finding != Holds || !strings.Contains(v[1].Evidence, "1, 5 and 10") {
		t.Errorf("got %+v", v)
	}
}

func TestEveryShortfallIsPrinted(t *testing.T) {
	w := writer{Summary: Summary{Rows: []Row{
		measured(model.RBM, 0.9, 0.89, 0.90), measured(model.MVRBM, 0.9, 0.89999), measured(model.IGBRBM, 0.9, 0.95),
		{Paper: 0.9, Status: NotRun},
	}}}
	w.shortfalls()
	text := regexp.MustCompile(` +`).ReplaceAllString(w.body.String(), " ")
	if !strings.Contains(text, "Of the 3 figures") || !strings.Contains(text, "0.8950 ± 0.0071 | −0.0050") ||
		strings.Count(text, "RBM") != 1 {
		t.Error(text)
	}
}

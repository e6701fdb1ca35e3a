package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"kronoscope/model"
	"kronoscope/model/study"
)

// Finding is what our results make of a claim.
type Finding string

// The findings.
const (
	Holds     Finding = "holds"
	Fails     Finding = "does not hold"
	NotShown  Finding = "not shown" // the difference is within chance
	NotTested Finding = "not tested"
)

// Verdict is a claim, and how it fares.
type Verdict struct {
	Table    string  `json:"table"`
	Data     string  `json:"data"`
	Claim    string  `json:"claim"`
	Finding  Finding `json:"finding"`
	Evidence string  `json:"evidence"`
}

func holdsIf(so bool) Finding {
	if so {
		return Holds
	}
	return Fails
}

// lead is by how much a is more accurate than b, and the half-width of that
// figure's 95% interval. The two share their splits, so differences are paired.
// With one split the interval is that of two shares of the test images.
func lead(a, b Row) (by, margin float64) {
	n := len(a.Splits)
	if n == 1 {
		p, q := *a.Mean, *b.Mean
		return p - q, distuv.UnitNormal.Quantile(0.975) * math.Sqrt((p*(1-p)+q*(1-q))/float64(a.tested))
	}
	by, spread := stat.MeanStdDev(floats.SubTo(make([]float64, n), a.Splits, b.Splits), nil)
	return by, distuv.StudentsT{Sigma: 1, Nu: float64(n - 1)}.Quantile(0.975) * stat.StdErr(spread, float64(n))
}

// finding says whether a leads b. It does not if it is clearly behind, or if it
// has no lead at all and the paper's is more than the interval allows.
func finding(a, b Row) Finding {
	switch by, margin := lead(a, b); {
	case by > margin:
		return Holds
	case by < -margin, by <= 0 && a.Paper > b.Paper && a.Paper-b.Paper > by+margin:
		return Fails
	}
	return NotShown
}

// beats judges a claim that one row is more accurate than all its rivals, by
// the rival against which it does worst.
func beats(claim string, name func(Row) string, one Row, rivals ...Row) Verdict {
	v := Verdict{Table: one.Table, Data: one.Data, Claim: claim, Finding: NotTested}
	for _, r := range append([]Row{one}, rivals...) {
		if !r.measured() {
			v.Evidence = string(r.Status)
			return v
		}
	}
	worstFirst := []Finding{Fails, NotShown, Holds}
	against := func(rival Row) int { return slices.Index(worstFirst, finding(one, rival)) }
	rival := slices.MinFunc(rivals, func(a, b Row) int { return cmp.Or(against(a)-against(b), cmp.Compare(*b.Mean, *a.Mean)) })
	by, margin := lead(one, rival)
	v.Finding = worstFirst[against(rival)]
	v.Evidence = fmt.Sprintf("%s %.4f, %s %.4f: a lead of %s ± %.4f",
		name(one), *one.Mean, name(rival), *rival.Mean, signed(one.number(by)), margin)
	if one.Paper > 0 {
		v.Evidence += " (the paper's is " + signed(one.number(one.Paper-rival.Paper)) + ")"
	}
	return v
}

func (w *writer) judge(v ...Verdict) { w.Verdicts = append(w.Verdicts, v...) }

// farTooLow is by how much we must beat a printed baseline to call it so. It is
// many times the spread of any set of splits.
const farTooLow = 0.1

// baselines judges, for each benchmark, whether the papers gave their rivals a fair chance.
func (w *writer) baselines() {
	for _, loaded := range w.study.Benchmarks {
		if v, tested := judgeBaselines(w.Rows, loaded.Benchmark); tested {
			w.judge(v)
		}
	}
}

func judgeBaselines(rows []Row, c *study.Benchmark) (v Verdict, tested bool) {
	var low []string
	for _, kind := range []model.Kind{model.RBM, model.IGBRBM, model.MVRBM, model.ClassRBM} {
		printed := only(rows, func(r Row) bool {
			return r.Measure == accuracy && r.setup.Benchmark == c && r.setup.Model == kind && r.Paper > 0 && r.measured()
		})
		if len(printed) == 0 {
			continue
		}
		tested = true
		// The papers' best against our worst, so that no choice of ours widens the gap.
		theirs := slices.MaxFunc(printed, func(a, b Row) int { return cmp.Compare(a.Paper, b.Paper) }).Paper
		ours := *slices.MinFunc(printed, func(a, b Row) int { return cmp.Compare(*a.Mean, *b.Mean) }).Mean
		if ours-theirs > farTooLow {
			low = append(low, fmt.Sprintf("%s reaches at least %.4f, and they print at most %.4f", kind.Title(), ours, theirs))
		}
	}
	v = Verdict{Table: "Both papers", Data: c.Title, Claim: "The baselines are fairly represented", Finding: holdsIf(low == nil)}
	v.Evidence = fmt.Sprintf("None of ours is more than %v above its printed figure", farTooLow)
	if low != nil {
		v.Evidence = "The papers' " + c.Title + " baselines are far too low. " + strings.Join(low, "; ")
	}
	return v, tested
}

func only(rows []Row, keep func(Row) bool) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !keep(r) })
}

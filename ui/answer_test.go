package ui

import (
	"testing"
	"time"

	"kronoscope/data"
	"kronoscope/model/runtest"
)

// BenchmarkAnswers times the window's own work on MNIST, without OpenGL: the slowest click on a tab or a page,
// with the frame that follows it, and the wait for the Generate tab's first likelihood.
func BenchmarkAnswers(b *testing.B) {
	d, err := data.Open(b.Context(), data.Source{}, nil)
	if err != nil {
		b.Fatal(err)
	}
	for _, kind := range []string{"mvgrbm", "mvrbm", "rbm"} {
		b.Run(kind, func(b *testing.B) {
			w := openWith(b, Options{Run: runtest.Untrained(b, d, "model="+kind), Data: d}, "")
			w.report(w.session.Step())
			if err := w.settle(b.Context()); err != nil {
				b.Fatal(err)
			}
			click := func(place string) time.Duration {
				began := time.Now()
				w.tabs.show(place)
				w.tick(w.kit.Now.Add(time.Second))
				return time.Since(began)
			}
			began, slowest, where := time.Now(), click("generate"), "generate"
			for ; w.session.Subject().Likelihoods.Points() == nil; time.Sleep(frameTime) {
				w.tick(w.kit.Now.Add(frameTime))
			}
			b.ReportMetric(time.Since(began).Seconds(), "first-likelihood-s")
			for _, place := range Tabs() {
				if took := click(place); took > slowest {
					slowest, where = took, place
				}
			}
			b.Log("the slowest is", where)
			b.ReportMetric(1000*slowest.Seconds(), "slowest-click-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}

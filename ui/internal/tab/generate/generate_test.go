package generate

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"kronoscope/data"
	"kronoscope/model/metric"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/tab/tabtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func show(t *testing.T, r *train.Run, d *data.Dataset, folder string) (*tabtest.Host, *generateTab) {
	t.Helper()
	h := tabtest.New(t, r, d, folder)
	g := newTab(h)
	h.Show(&g.Tab)
	return h, g
}

// use taps a chip, and waits for a turn of the chains that began after that.
func use(h *tabtest.Host, g *generateTab, label string) *state {
	g.tools[slices.IndexFunc(g.tools, func(each tool) bool { return each.label == label })].do()
	h.Until("idle", func() bool {
		s := g.sampler
		return s.cancel == nil && s.start == goOn && s.state != nil && s.state.controlState == s.controlState
	})
	return g.sampler.state
}

func annealed(g *generateTab) func() bool {
	return func() bool { return g.sampler.state != nil && !g.sampler.state.annealing }
}

func TestWatchingChangesNoRun(t *testing.T) {
	d := runtest.Bars(t, true)
	for _, kind := range []string{"mvrbm", "mvgrbm", "classrbm"} {
		choices := []string{"model=" + kind, "preset=generative", "hidden=5x5", "epochs=2"}
		h, g := show(t, runtest.Untrained(t, d, choices...), d, "")
		s := h.Session()
		for i := 0; !s.Finished(); i++ {
			step := s.Run().Step
			must(t, s.Step())
			h.Until("stepped", func() bool { return s.Run().Step > step })
			use(h, g, g.tools[i%len(g.tools)].label)
		}
		h.Until("measured", func() bool { return !s.Subject().Likelihoods.Sparse() })
		got, want := s.Latest()(), runtest.Trained(t, d, choices...)
		if !reflect.DeepEqual(got.Model.Arrays(), want.Model.Arrays()) || h.Failure != "" {
			t.Errorf("%s learned otherwise while it was watched. %s", kind, h.Failure)
		}
	}
}

func TestChainsStartFromHeldOutImages(t *testing.T) {
	d := runtest.Bars(t, true)
	h, g := show(t, runtest.Trained(t, d, "model=mvrbm", "preset=generative", "hidden=4x4"), d, "")
	use(h, g, "run")
	start := use(h, g, "data")
	heldOut := slices.Collect(slices.Chunk(metric.Pixels(h.Session().Subject().Parts.HeldOut()), 48))
	for image := range slices.Chunk(metric.Pixels(start.draws.Images), 48) {
		if !slices.ContainsFunc(heldOut, func(other []float32) bool { return slices.Equal(image, other) }) {
			t.Fatal("a chain starts from no held-out image")
		}
	}
}

func TestAClassIsDrawnBesideItsTrueNeighbours(t *testing.T) {
	d := runtest.Bars(t, true)
	h, g := show(t, runtest.Trained(t, d, "model=classrbm", "preset=generative", "generative=1", "hidden=4x4", "epochs=60"), d, "")
	g.class.SetSelected("foot")
	use(h, g, "anneal")
	h.Until("annealed", annealed(g))
	draws := use(h, g, "nearest").draws
	gallery, agree := metric.Pixels(h.Session().Subject().Parts.Train), 0
	for i, sample := range slices.Collect(slices.Chunk(metric.Pixels(draws.Images), 48)) {
		for other := range slices.Chunk(gallery, 48) {
			if distance := picture.Norm(picture.Difference(sample, other)); distance < draws.Neighbours.Distances[i]-1e-4 {
				t.Fatalf("sample %d has a neighbour at %v, nearer than %v", i, distance, draws.Neighbours.Distances[i])
			}
		}
		if runtest.Classes[draws.Neighbours.Images.Label(i)] == "foot" {
			agree++
		}
	}
	if agree < chainCount*2/3 {
		t.Errorf("only %d of %d samples look like the class asked for", agree, chainCount)
	}
}

func TestTheNoticeOffersThePresetAndTheRunIsKept(t *testing.T) {
	d := runtest.Bars(t, true)
	for kind, reason := range map[string]string{"classmvrbm": "only to classify", "mvgrbm": "no density", "rbm": "for features"} {
		folder := t.TempDir()
		h, g := show(t, runtest.Trained(t, d, "model="+kind, "preset=features"), d, folder)
		if banner := g.notice.banner; !banner.Box.Visible() || !strings.Contains(banner.Label.Text, reason) {
			t.Fatalf("%s: the notice says %q", kind, banner.Label.Text)
		}
		g.notice.banner.Button.OnTapped()
		want := "default"
		if kind == "classmvrbm" {
			want = "generative"
		}
		h.Until("restarted", func() bool { return h.Session().Run().Settings.Preset == want })
		h.Until("annealed", annealed(g))
		h.Until("kept", func() bool {
			kept, _ := library.List(filepath.Join(folder, "runs"), nil)
			return len(kept) == 1 && kept[0].Run != nil && kept[0].Run.Settings.Preset == "features"
		})
	}
}

func TestOneGaussianLeadsToBinaryUnitsAtFullPace(t *testing.T) {
	d := runtest.Bars(t, true)
	h, g := show(t, runtest.Trained(t, d), d, "")
	s := h.Session()
	s.SetPace(time.Hour)
	if text := g.notice.banner.Label.Text; !strings.Contains(text, "only blurs") {
		t.Fatalf("the notice says %q", text)
	}
	g.notice.banner.Button.OnTapped()
	h.Until("restarted", func() bool { return s.Run().Settings.Model == "mvrbm" && !g.notice.banner.Box.Visible() })
	if s.Pace() != 0 {
		t.Errorf("the pace is %v", s.Pace())
	}
}

func TestTheNoticeWaitsUntilALessonIsOver(t *testing.T) {
	d := runtest.Bars(t, true)
	h, g := show(t, runtest.Trained(t, d, "model=rbm", "preset=features"), d, "")
	banner := g.notice.banner.Box
	h.Until("shown", banner.Visible)
	must(t, h.Session().PlayLesson(runtest.Trained(t, d, "model=mvrbm"), d, 0, 0))
	h.Until("hidden", func() bool { return !banner.Visible() })
	h.Session().EndLesson()
	h.Until("shown again", banner.Visible)
}

func TestTheCurveOutlastsSavingAndBranchesWithTheRun(t *testing.T) {
	d, path := runtest.Bars(t, true), filepath.Join(t.TempDir(), "run.npz")
	h, _ := show(t, runtest.Untrained(t, d, "model=mvrbm", "preset=generative", "hidden=3x3", "epochs=20"), d, "")
	s := h.Session()
	must(t, s.Play())
	h.Until("measured to the end", func() bool {
		_, known := s.Subject().Likelihoods.Of(s.Run())
		return s.Finished() && known && len(s.Subject().Likelihoods.Points()) > 8
	})
	whole := s.Subject().Likelihoods.Points()
	must(t, s.Latest()().Save(path))

	must(t, s.Rewind(10))
	from := s.Run().Step
	must(t, s.Set(train.Choice{Name: "lr", Value: "0.001"}))
	h.Advance(0)
	inherited := s.Subject().Likelihoods.Points()
	if len(inherited) == 0 || inherited[len(inherited)-1].Step > from ||
		!reflect.DeepEqual(s.Subject().Lineage.Likelihoods.Points(), whole) {
		t.Errorf("a branch at step %d has the points %v", from, inherited)
	}

	saved, err := train.Open(path)
	must(t, err)
	h, g := show(t, saved, nil, "")
	h.Until("annealed without data", annealed(g))
	if !reflect.DeepEqual(h.Session().Subject().Likelihoods.Points(), whole) || tabtest.EmptyPanels(&g.Tab) > 0 {
		t.Error("without its data, the saved run lacks its curve or a picture")
	}
}

func TestChainsComeAndGoWithTheGenerativeWeight(t *testing.T) {
	d := runtest.Bars(t, true)
	h, g := show(t, runtest.Trained(t, d, "model=classmvrbm", "hidden=3x3"), d, "")
	for _, change := range []struct {
		name, value string
		empty       int
	}{{"generative", "0.2", 0}, {"hidden", "4x2", 0}, {"terms", "2", 0}, {"generative", "0", 2}} {
		must(t, h.Session().Set(train.Choice{Name: change.name, Value: change.value}))
		h.Until("followed "+change.name, func() bool {
			r := h.Session().Run()
			followed := g.sampler.state == nil || g.sampler.state.shape == r.Shape()
			return len(r.Changes) > 0 && r.Changes[len(r.Changes)-1].Value == change.value && followed &&
				tabtest.EmptyPanels(&g.Tab) == change.empty
		})
	}
}

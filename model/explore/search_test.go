package explore

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"kronoscope/data"
	"kronoscope/model/train"
)

const smallBinary = "model=mvrbm hidden=2x3 epochs=12 decay=0.056"

func newSearch(t *testing.T, d *data.Dataset, shared, axes, ranges string, trials int) (*Sweep, error) {
	search := Search{Trials: trials}
	for word := range strings.FieldsSeq(ranges) {
		r, err := ParseRange(word)
		if err != nil {
			return nil, err
		}
		search.Ranges = append(search.Ranges, r)
	}
	return must(NewSweep(d, recipe(shared), grid(t, axes), 0))(t).Searching(d, search)
}

func files(f *Folder) (all []string) {
	for _, c := range f.Cells {
		all = append(all, c.File())
	}
	return all
}

func TestAnInterruptedSearchEndsWithTheSameTrials(t *testing.T) {
	d, one := barData(t), SweepOptions{Threads: 1}
	s := must(newSearch(t, d, smallBinary, "", "lr=1e-6,1e-5,0.03,0.05,0.1 momentum=0,0.5 cd=1..2", 20))(t) // all, the hopeless too
	whole, dir := must(s.Run(t.Context(), d, t.TempDir(), one))(t), t.TempDir()
	var f *Folder
	rounds := 0
	for err := context.Canceled; errors.Is(err, context.Canceled); rounds++ {
		ctx, cancel := context.WithCancel(t.Context())
		shown, options := 0, one
		options.Training = func(Cell) {
			if shown++; shown > 4+rounds%3 { // before a trial is judged, or after
				cancel()
			}
		}
		f, err = s.Run(ctx, d, dir, options)
		cancel()
	}
	if rounds < 4 || !slices.Equal(files(f), files(whole)) {
		t.Fatalf("after %d rounds it has\n%v, and otherwise\n%v", rounds, files(f), files(whole))
	}
	stopped := 0
	for i, c := range f.Cells {
		if c.Stopped {
			stopped++
		}
		if other := whole.Cells[i]; c.Stopped != (c.Run.Epoch() == 6) || *c.Run.Validation.ReconError != *other.Run.Validation.ReconError {
			t.Errorf("%v ended differently, at epoch %v", c, c.Run.Epoch())
		}
	}
	best, _ := f.Survey().Best()
	if stopped == 0 || best.Cells[0].Stopped {
		t.Errorf("%d trials were stopped, and the best is %+v", stopped, best.Cells[0])
	}
	if !sameWeights(must(train.Open(best.File))(t), trained(t, d, smallBinary+" "+best.String())) {
		t.Error("the best trial is not the run that train makes")
	}
}

func TestALaggingTrialIsStoppedUnlessItsLikeHaveCaughtUp(t *testing.T) {
	ranges := []Range{must(ParseRange("lr=0.001..1"))(t)}
	at := func(rate string, early float64) trial {
		return trial{Choices: []train.Choice{train.Rate.To(rate)}, Early: &Score{Likelihood: &early}}
	}
	var groups []Group
	for _, o := range []struct {
		rate         string
		early, final float64
	}{{"0.001", -130, -129}, {"0.003", -115, -114}, {"0.01", -105, -103}, {"0.03", -103, -97}, {"0.1", -108, -92}, {"0.3", -118, -90}} {
		groups = append(groups, Group{Cells: []Cell{{record: at(o.rate, o.early)}}, Score: Score{Likelihood: &o.final}})
	}
	slow, slowGain := forecast(ranges, ByLikelihood, at("0.002", -116), groups)
	hot, hotGain := forecast(ranges, ByLikelihood, at("0.2", -116), groups)
	if !slow || hot || math.Abs(slowGain-1) > 1 || hotGain < 16 || hotGain > 28 {
		t.Errorf("the slow trial is hopeless: %v, with %v to gain; the hot one: %v, with %v", slow, slowGain, hot, hotGain)
	}
	if hopeless, _ := forecast(ranges, ByLikelihood, at("0.002", -500), groups[:3]); hopeless {
		t.Error("three trials were enough to give one up")
	}
}

func TestASearchIsShardedBesideAGridAndExtended(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	s := must(newSearch(t, d, "model=mvrbm epochs=2", "hidden=2x2,2x3 seed=1,2", "lr=0.001..0.04", 3))(t)
	half := must(s.Run(t.Context(), d, dir, SweepOptions{Shard: 2, Shards: 2}))(t)
	first := must(s.Run(t.Context(), d, dir, SweepOptions{Shard: 1, Shards: 2}))(t)
	if len(half.Cells) != 6 || len(first.Cells) != 12 || len(first.Ranking()) != 6 {
		t.Fatalf("the shards made %v, and then %v", files(half), files(first))
	}
	wider := first.Survey().Wider()
	f := must(first.Sweep.Widened([]Range{{Name: "lr", From: "0.001", To: "0.1"}}).Run(t.Context(), d, dir, SweepOptions{}))(t)
	if !slices.Equal(files(f)[:12], files(first)) || len(results(t, dir)) != 21 || f.Sweep.Ranges[0].String() != "lr=0.001..0.1" {
		t.Errorf("extended, after a suggestion of %v, it has %v in %v", wider, files(f), f.Sweep.Ranges)
	}
	if err := os.WriteFile(filepath.Join(dir, "trials", "trial=001_hidden=2x2.json"), []byte("{"), 0o666); err != nil {
		t.Fatal(err)
	}
	damaged := must(OpenFolder(dir))(t)
	mended := must(f.Sweep.Run(t.Context(), d, dir, SweepOptions{}))(t)
	if len(damaged.Warnings) != 1 || !slices.Equal(files(mended), files(f)) {
		t.Errorf("with the warnings %q, it became %v", damaged.Warnings, files(mended))
	}
}

func TestBadRangesAreRefused(t *testing.T) {
	for ranges, want := range map[string]string{
		"lr": "NAME=FROM..TO", "rate=1..2": "no setting", "lr=1..0.1": "backwards", "lr=1..1": "one value", "lr=0..1": "must be",
		"lr=nan..1": "must be", "lr=0.1..": "must be", "terms=1..2.5": "must be", "hidden=2x8..8x2": "backwards", "seed=1..9": "--grid",
		"schedule=constant..cosine": "list its values", "lr=1,2 lr=3,4": "twice", "cd=1..3": "twice", "epochs=1..9": "fixed setting",
	} {
		if _, err := newSearch(t, barData(t), "epochs=2", "cd=1,2", ranges, 5); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v", ranges, err)
		}
	}
}

func TestARangeKeepsWithinItsEndsAndWidensAtItsEdge(t *testing.T) {
	for text, want := range map[string]string{
		"lr=0.001..0.1": "lr=0.001..1", "gain-cap=0.99..0.9999": "gain-cap=0.99..1.0049", "hidden=2x4..6x12": "hidden=2x4..8x16",
		"momentum=0..0.9": "momentum=0..0.999", "terms=1..64": "terms=1..64",
	} {
		r := must(ParseRange(text))(t)
		values, d := r.dimension()
		if len(values) < 9 || !slices.IsSorted(d.Places) || d.Places[0] != 0 || d.Places[len(values)-1] != 1 {
			t.Errorf("%s has %v", text, values)
		}
		if wider, _ := r.widened(r.To); wider.String() != want {
			t.Errorf("%s widens to %v", text, wider)
		}
	}
}

func TestASurveyFindsWhatMattersAndTheFront(t *testing.T) {
	f := runSweep(t, barData(t), t.TempDir(), "model=mvrbm epochs=20", "hidden=1x1,2x2,3x3 decay=1e-7,1e-6 lr=1e-6,0.03", 0)
	var scores []float64
	for _, c := range f.Cells {
		c.Run.Validation.Untrained, scores = nil, append(scores, *c.Run.Validation.Likelihood.Nats) // so that no score is raised
	}
	s := f.Survey()
	for j, a := range f.Sweep.Varied() { // on a whole grid, a share is the variance of the means along its axis
		means := make([]float64, len(a.Values))
		for i, c := range f.Cells {
			means[slices.Index(a.Values, c.Choices[j].Value)] += scores[i] * float64(len(means)) / float64(len(scores))
		}
		want := stat.PopVariance(means, nil) / stat.PopVariance(scores, nil)
		if math.Abs(s.Importance[j]-want) > 0.03 || want > 0.5 && !strings.Contains(s.Finding(), Range{Name: a.Name}.InWords()+" matters most") {
			t.Errorf("%s The share of %s is %v, not %v", s.Finding(), a.Name, s.Importance[j], want)
		}
	}
	front := s.Front(Entry.Weights)
	for i, e := range s.Entries {
		beaten := slices.ContainsFunc(s.Entries[:i], func(better Entry) bool { return better.Weights() <= e.Weights() })
		if beaten == slices.Contains(front, i) {
			t.Errorf("the front is %v, and %v is beaten: %v", front, e, beaten)
		}
	}
}

func TestRaceTuningRecoversFromABadRate(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	p := must(PlanTuning(t.Context(), d, recipe(smallBinary+" terms=1 cd=1 lr=1000"), TuneOptions{Budget: time.Hour, Trains: true}))(t)
	p.until = time.Unix(1, 0) // so only the fewest trials are made
	f, found, err := p.Search(t.Context(), dir, SweepOptions{})
	if err != nil {
		t.Fatal(err)
	}
	r := must(p.Train(t.Context(), found))(t)
	if len(found.Trials) != p.Sweep.fewestTrials() || f.Sweep.Size() != len(found.Trials) || found.RankBy != ByLikelihood {
		t.Errorf("a search of %d found %+v", f.Sweep.Size(), found)
	}
	if r.Status != train.Finished || r.Start != found.Winner || r.Start.Rate > 1 || r.Start.Hidden.String() != "2x3" || r.Epoch() != 12 {
		t.Errorf("the winner is %+v, and %s", r.Start, r.Status)
	}
	_, err = PlanTuning(t.Context(), d, recipe(smallBinary), TuneOptions{Budget: time.Nanosecond})
	if short, refused := errors.AsType[*BudgetError](err); !refused || short.Needed < time.Second {
		t.Errorf("no time at all gives %v", err)
	}
}

func TestTheDefaultsLoseOnlyByAClearMargin(t *testing.T) {
	for accuracy, want := range map[float64]int{0.89: 1, 0.902: 1, 0.91: 2} {
		f := folderOf("", []train.Result{{Accuracy: new(0.9)}}, []train.Result{{Accuracy: &accuracy}})
		f.Cells[0].Trial, f.Cells[1].Trial = 1, 2
		if winner, why := decide(f.Survey()); winner.Cells[0].Trial != want {
			t.Errorf("against %v: %s", accuracy, why)
		}
	}
}

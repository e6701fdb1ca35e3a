package explore

import (
	"slices"
	"strings"
	"testing"

	"kronoscope/model"
	"kronoscope/model/train"
)

// folderOf has a group for each list of validation results, named lr=0, lr=1 and so on.
func folderOf(by Criterion, groups ...[]train.Result) *Folder {
	f := &Folder{Sweep: &Sweep{RankBy: by, Axes: []Axis{{Name: "lr"}, {Name: seedAxis, Values: make([]string, len(groups[0]))}}}}
	for i, results := range groups {
		for _, result := range results {
			result.Images = 10_000
			run := &train.Run{Step: 1, Validation: &result, Settings: train.Settings{Model: model.MVRBM}}
			f.Cells = append(f.Cells, Cell{Choices: []train.Choice{{Name: "lr", Value: format(float64(i))}}, Run: run})
		}
	}
	return f
}

func names(groups []Group) (all []string) {
	for _, g := range groups {
		all = append(all, g.String())
	}
	return all
}

func TestADoubtfulOrAbsentLikelihoodNeverWinsSilently(t *testing.T) {
	with := func(nats *float64, warning string) []train.Result {
		return []train.Result{{ReconError: new(0.1), Likelihood: &model.Likelihood{Nats: nats, Warning: warning}}}
	}
	absent, doubtful := with(nil, "it has no density"), with(new(-50.0), "it rests on 2 chains")
	f := folderOf(ByLikelihood, absent, doubtful, with(new(-120.0), ""), with(new(-100.0), ""))
	cautions := strings.Join(f.Cautions(), "\n")
	got := names(f.Ranking())
	if !slices.Equal(got, []string{"lr=3", "lr=2", "lr=1"}) ||
		!strings.Contains(cautions, "lr=0, it has no density") || !strings.Contains(cautions, "2 chains") {
		t.Errorf("ranked %v, with %s", got, cautions)
	}
	alone := folderOf(ByLikelihood, doubtful).Cautions()
	if len(alone) != 1 || !strings.Contains(alone[0], "No likelihood can be trusted") {
		t.Errorf("got %q", alone)
	}
}

func TestADoubtfulLikelihoodRanksByItsLowerBound(t *testing.T) {
	with := func(nats float64, reverse *float64, warning string) []train.Result {
		return []train.Result{{Likelihood: &model.Likelihood{Nats: &nats, Reverse: reverse, Warning: warning}}}
	}
	f := folderOf(ByLikelihood, with(-100, nil, ""), with(-95, new(-97.0), "they differ"), with(-50, new(-130.0), "they differ"))
	if got := f.Ranking(); !slices.Equal(names(got), []string{"lr=1", "lr=0", "lr=2"}) || *got[0].Likelihood != -97 || !got[0].Bound {
		t.Errorf("ranked %v, the first with %+v", names(got), got[0].Score)
	}
}

func TestANewSweepRanksByWhatItsModelIsFor(t *testing.T) {
	for choices, want := range map[string]Criterion{
		"model=mvrbm": ByLikelihood, "model=mvgrbm": ByLikelihood, "preset=features": "", "model=classmvrbm": "",
	} {
		if f := runSweep(t, barData(t), t.TempDir(), choices+" epochs=1 hidden=2x2", "lr=0.01", 0); f.Sweep.RankBy != want {
			t.Errorf("with %s it ranks by %q", choices, f.Sweep.RankBy)
		}
	}
}

func TestCautionsTellALeadFromChance(t *testing.T) {
	seeds := func(untrained float64, accuracies ...float64) (results []train.Result) {
		for _, a := range accuracies {
			results = append(results, train.Result{Accuracy: &a, Untrained: &train.Result{Accuracy: &untrained}})
		}
		return results
	}
	for want, f := range map[string]*Folder{
		"":                                   folderOf("", seeds(0.5, 0.9, 0.91), seeds(0.5, 0.8, 0.81)),
		"does not beat the untrained model:": folderOf("", seeds(0.95, 0.9, 0.91), seeds(0.95, 0.8, 0.81)),
		"by more than chance":                folderOf("", seeds(0.9, 0.9, 0.92), seeds(0.9, 0.8, 0.81)),
		"spread of the seeds":                folderOf("", seeds(0.5, 0.86, 0.94), seeds(0.5, 0.87, 0.88)),
		"beyond the standard error":          folderOf("", seeds(0.5, 0.9), seeds(0.5, 0.899)),
	} {
		if got := f.Cautions(); len(got) != min(len(want), 1) || !strings.Contains(strings.Join(got, ""), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACriterionThatCannotRankIsRefused(t *testing.T) {
	d := barData(t)
	for _, c := range []struct {
		axes string
		by   Criterion
		want string
	}{
		{"model=mvgrbm,mvrbm", ByLikelihood, "cannot be compared"},
		{"model=classrbm", ByLikelihood, "no likelihood"},
		{"model=classrbm", ByError, "no reconstruction error"},
		{"lr=1", "luck", "must be"},
	} {
		_, err := must(NewSweep(d, Recipe{}, grid(t, c.axes), 0))(t).RankedBy(d, c.by)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s by %s gives %v", c.axes, c.by, err)
		}
	}
}

func TestASweepRankedAnewByLikelihoodKeepsItsRuns(t *testing.T) {
	d, dir, shared, axes := barData(t), t.TempDir(), "model=mvrbm preset=generative hidden=3x3", "epochs=0,40 terms=1,2 sparsity=0,0.2"
	byError := must(must(NewSweep(d, recipe(shared), grid(t, axes), 0))(t).RankedBy(d, ByError))(t)
	first := must(byError.Run(t.Context(), d, dir, SweepOptions{}))(t)
	s := must(must(NewSweep(d, recipe(shared), grid(t, axes), 0))(t).RankedBy(d, ByLikelihood))(t)
	f := must(s.Run(t.Context(), d, dir, SweepOptions{}))(t)
	ranking := f.Ranking()
	if len(ranking) != 8 || f.Cells[7].Run.Seconds != first.Cells[7].Run.Seconds {
		t.Fatalf("ranked %v", names(ranking))
	}
	alone := trained(t, d, shared+" "+ranking[0].String())
	parts := alone.Settings.Split(d)
	want := must(alone.Model.Likelihood(t.Context(), parts.Train, parts.Validation, model.LikelihoodOptions{}))(t)
	if *ranking[0].Likelihood != *want.Nats || *ranking[0].Likelihood <= *ranking[7].Likelihood {
		t.Errorf("the best has %v, and the same run alone %v", *ranking[0].Likelihood, *want.Nats)
	}
	again := runSweep(t, d, dir, shared, axes, 0)
	if again.Sweep.RankBy != ByLikelihood || !slices.Contains(results(t, dir)[0], "validation_log_likelihood") {
		t.Errorf("the folder forgot its criterion: %v", results(t, dir)[0])
	}
}

func TestFoldsAreAveragedAsSeedsAre(t *testing.T) {
	d, dir := barData(t), t.TempDir()
	f := runSweep(t, d, dir, "epochs=1", "fold=1..3/3 hidden=2x2,6x6", 2)
	tested := 0
	for _, c := range f.Groups()[0].Cells {
		tested += c.Run.Result.Images
	}
	if len(f.Groups()) != 2 || tested != 2*d.All.Len() || f.Cells[2].File() != "hidden=2x2_fold=2of3_seed=1.npz" {
		t.Fatalf("%d groups tested %d images, in files such as %s", len(f.Groups()), tested, f.Cells[2].File())
	}
	if f.Cells[0].Run.Check(must(d.Resplit(f.Cells[2].Run.Data.Source))(t)) == nil {
		t.Error("one fold passes for another")
	}
	if derived := f.Derived(); len(derived) != 1 || derived[0].Name != "noise" || !slices.Contains(results(t, dir)[0], "noise") {
		t.Errorf("the noise follows the hidden size, but the derived settings are %v", derived)
	}
	if got := grid(t, "fold=1/3..3/3")[0]; got.String() != "fold=1/3,2/3,3/3" {
		t.Errorf("got %v", got)
	}
	for _, text := range []string{"fold=1/2,1/3", "fold=5", "fold=1..9/3", "fold=", "fold=1..3"} {
		if _, err := ParseAxis(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

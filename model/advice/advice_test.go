package advice

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/metric"
	"kronoscope/model/train"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var mnist = sync.OnceValues(func() (*data.Dataset, error) { return data.Open(context.Background(), data.Source{}, nil) })

// digits is a little of MNIST: so many training images of each digit, and 50 to
// test on. With a stride of 2 they are 14×14.
func digits(t *testing.T, each, stride int) *data.Dataset {
	t.Helper()
	all, err := mnist()
	must(t, err)
	side := 28 / stride
	some := func(from, each int) *data.Set {
		var pixels []float32
		var labels []int
		image, taken := make([]float32, 28*28), map[int]int{}
		for i := from; len(labels) < 10*each; i++ {
			label := all.All.Label(i)
			taken[label]++
			if taken[label] > each {
				continue
			}
			all.All.Image(i, image)
			labels = append(labels, label)
			for p := range side * side {
				pixels = append(pixels, image[stride*(p/side*28+p%side)])
			}
		}
		set, err := data.NewSet(data.Size{Rows: side, Cols: side}, pixels, labels, all.All.Classes)
		must(t, err)
		return set
	}
	d, err := data.NewDataset("digits", some(0, each), some(60000, 50))
	must(t, err)
	return d
}

// watched is a real run with an adviser beside it.
type watched struct {
	t       *testing.T
	data    *data.Dataset
	trainer *train.Trainer
	adviser Adviser
	input   Input
	parts   train.Parts
	limitOf data.Size
}

func watch(t *testing.T, d *data.Dataset, choices ...train.Choice) *watched {
	t.Helper()
	settings, err := train.Resolve(d, choices...)
	must(t, err)
	trainer, err := train.New(d, settings, train.Options{Threads: 1})
	must(t, err)
	t.Cleanup(trainer.Close)
	return &watched{t: t, data: d, trainer: trainer, parts: settings.Split(d)}
}

func parse(choices string) []train.Choice {
	var all []train.Choice
	for choice := range strings.FieldsSeq(choices) {
		name, value, _ := strings.Cut(choice, "=")
		all = append(all, train.Choice{Name: name, Value: value})
	}
	return all
}

// after trains for so many steps, or to the end, and asks for advice.
func (w *watched) after(steps int) Advice {
	for range steps {
		if !w.trainer.Step() {
			break
		}
	}
	// Training that is cancelled at once brings the curve up to date, as a live run's is.
	ctx, cancel := context.WithCancel(w.t.Context())
	cancel()
	s := &w.input
	s.Run = w.trainer.Train(ctx, nil)
	s.UnitStats = metric.NewUnitStats(s.Run.Model, w.parts.Train)
	if shape := s.Run.Model.Shape(); shape.Hidden != w.limitOf && !shape.Predicts() {
		w.limitOf = shape.Hidden
		var err error
		s.Limit, err = train.Limit(w.t.Context(), shape, w.parts.Train, w.parts.HeldOut(), 1)
		must(w.t, err)
	}
	return w.adviser.Advise(*s, w.data, false, time.Time{})
}

func (w *watched) heldOutError() float64 {
	curve := w.input.Run.Curve
	return curve[len(curve)-1].Test
}

func (w *watched) remedied(a Advice, choices []train.Choice) *watched {
	if a.Afresh {
		return watch(w.t, w.data, append(choices, a.Remedy...)...)
	}
	for _, c := range a.Remedy {
		must(w.t, w.trainer.Set(c.Name, c.Value))
	}
	return w
}

func TestEachAdviceIsProvokedAndItsRemedyHelps(t *testing.T) {
	for _, c := range []struct {
		want         Topic
		each, stride int
		choices      string
		steps        int
	}{
		{RateTooHigh, 100, 2, "model=mvgrbm lr=5", 200},
		{RateTooHigh, 100, 2, "model=mvgrbm lr=12", 200},
		{RateTooHigh, 100, 2, "model=classmvrbm hidden=12x12 lr=2", 200},
		{RateTooHigh, 100, 2, "model=mvgrbm lr=1 momentum=0.99", 200},
		{RateTooHigh, 100, 2, "model=mvrbm batch=1", 800},
		{RateTooLow, 100, 2, "model=mvgrbm lr=0.0005", 200},
		{RateTooLow, 100, 2, "model=mvgrbm lr=0.01 momentum=0", 200},
		{RateTooLow, 100, 2, "model=classmvrbm hidden=12x12 lr=0.0004", 200},
		{RateTooLow, 100, 2, "model=rbm lr=0.0002", 200},
		{NoiseTooHigh, 100, 2, "model=mvgrbm noise=1.5", 1200},
		{AtLimit, 100, 2, "model=mvgrbm hidden=5x5", 1200},
		{AtLimit, 100, 2, "model=classrbm hidden=1x2", 2000},
		{Overfitting, 10, 1, "holdout=0.5 model=rbm hidden=10x10", 600},
		{Overfitting, 20, 1, "holdout=0.5 model=classmvrbm hidden=12x12 epochs=600", 300},
		{DeadUnits, 100, 2, "model=classmvrbm hidden=12x12 decay=0.9", 400},
		{DeadUnits, 100, 2, "model=mvgrbm decay=0.1", 400},
	} {
		t.Run(string(c.want)+" "+c.choices, func(t *testing.T) {
			const steps = 900
			d, choices := digits(t, c.each, c.stride), parse("preset=features "+c.choices)
			left, helped := watch(t, d, choices...), watch(t, d, choices...)
			a := helped.after(c.steps)
			t.Log(a.Sentence, a.Action)
			if a.Topic != c.want || a.Action == "" {
				t.Fatalf("the advice is %+v", a)
			}
			helped = helped.remedied(a, choices)
			later := helped.after(steps)
			left.after(c.steps + steps)
			t.Logf("%.3f against %.3f", helped.heldOutError(), left.heldOutError())
			if helped.heldOutError() > 0.95*left.heldOutError() {
				t.Errorf("%q gives an error of %.3f, and doing nothing %.3f", a.Action, helped.heldOutError(), left.heldOutError())
			}
			if later.Topic == c.want && c.want != AtLimit && c.want != Overfitting {
				t.Errorf("it still says %q", later.Sentence)
			}
		})
	}
}

func TestWithoutValidationImagesTheTestImagesGiveNoAdvice(t *testing.T) {
	for _, choices := range []string{"model=classmvrbm hidden=12x12 epochs=600", "model=mvgrbm hidden=5x5", "model=rbm lr=0.0002"} {
		w := watch(t, digits(t, 10, 2), parse("preset=features holdout=0 "+choices)...)
		w.after(600)
		s := w.input
		var err error
		if !s.Run.Shape().Predicts() {
			s.TrainLimit, err = train.Limit(t.Context(), s.Run.Shape(), w.parts.Train, w.parts.Train, 1)
			must(t, err)
		}
		want := new(Adviser).Advise(s, w.data, false, time.Time{})
		other := *s.Run
		other.Curve = slices.Clone(other.Curve)
		for i := range other.Curve {
			other.Curve[i].Test, other.Curve[i].EnergyGap = 0.5+float64(i), float64(i)
		}
		s.Run, s.Limit = &other, new(0.001)
		got := new(Adviser).Advise(s, w.data, false, time.Time{})
		if got.Sentence != want.Sentence || (want.Topic == "") != s.Run.Shape().Predicts() {
			t.Errorf("%s: with other test figures %q becomes %q", choices, want.Sentence, got.Sentence)
		}
	}
}

// At this rate one run's error is chaotic, and turns on the kernel's rounding.
func TestTheRemedyForASomewhatHighRateHelpsOnAverage(t *testing.T) {
	d := digits(t, 100, 2)
	var helpedError, leftError float64
	for _, seed := range strings.Fields("1 2 3 4 5 6") {
		choices := parse("model=classmvrbm hidden=12x12 lr=0.6 seed=" + seed)
		left := watch(t, d, choices...)
		a := left.after(200)
		if a.Topic != RateTooHigh || !a.Afresh {
			t.Fatalf("seed %s: the advice is %+v", seed, a)
		}
		helped := left.remedied(a, choices)
		later := helped.after(900)
		if later.Topic == RateTooHigh {
			t.Errorf("seed %s: it still says %q", seed, later.Sentence)
		}
		left.after(900)
		helpedError, leftError = helpedError+helped.heldOutError(), leftError+left.heldOutError()
	}
	t.Logf("%.2f times the error", helpedError/leftError)
	if helpedError > 0.95*leftError {
		t.Fail()
	}
}

func TestNoModelIsWarnedOfItsFirstSteps(t *testing.T) {
	d := digits(t, 200, 2)
	for _, kind := range model.Kinds() {
		w := watch(t, d, parse("model="+string(kind))...)
		for range 13 {
			a := w.after(50)
			if a.Topic.Warns() {
				t.Errorf("%s at step %d: %s", kind, w.input.Run.Step, a.Sentence)
			}
		}
	}
}

func TestADefaultRateThirtyTimesOffIsNamedAndRestored(t *testing.T) {
	d := digits(t, 100, 2)
	for _, kind := range []string{"mvgrbm", "mvrbm", "rbm", "mvigrbm", "igbrbm"} {
		usual, err := train.Resolve(d, train.Model.To(kind))
		must(t, err)
		for want, factor := range map[Topic]float64{RateTooHigh: 30, RateTooLow: 1.0 / 30} {
			w := watch(t, d, train.Model.To(kind), train.Rate.ToNumber(factor*usual.Rate))
			if a := w.after(300); a.Topic != want || a.Remedy[0] != train.Rate.From(usual) {
				t.Errorf("%s at %.2g times its rate: %+v, %+v", kind, factor, a, w.input.Run.Trouble)
			}
		}
	}
}

func TestUnitsThatAHighRateKilledStayDead(t *testing.T) {
	choices := parse("model=classmvrbm hidden=12x12 lr=8")
	w := watch(t, digits(t, 100, 2), choices...)
	a := w.after(200)
	if a.Topic != RateTooHigh || !a.Afresh {
		t.Fatalf("at first: %+v", a)
	}
	a.Afresh = false // the user only turns the knob
	a = w.remedied(a, choices).after(300)
	if a.Topic != DeadUnits {
		t.Fatalf("at the usual rate: %+v", a)
	}
	again := w.remedied(a, choices)
	a = again.after(500)
	if a.Topic != "" || again.heldOutError() > w.heldOutError() {
		t.Errorf("after the restart: error %.3f against %.3f, and %+v", again.heldOutError(), w.heldOutError(), a)
	}
}

func TestASentenceStandsUntilReadOrAnswered(t *testing.T) {
	w := watch(t, digits(t, 100, 2), parse("preset=features lr=0.0005")...)
	w.after(200)
	var adviser Adviser
	say := func(seconds time.Duration) string {
		return adviser.Advise(w.input, w.data, true, time.Time{}.Add(seconds*time.Second)).Sentence
	}
	first := say(0)
	w.after(100)
	soon, later := say(1), say(4)
	if first == "" || soon != first || later == first || later == "" {
		t.Errorf("it said %q, %q and %q", first, soon, later)
	}
	must(t, w.trainer.Set("lr", "0.05"))
	w.after(1)
	if say(5) != "" {
		t.Errorf("after the change it says %q", say(5))
	}
}

func TestARemedyGetsTimeToWork(t *testing.T) {
	w := watch(t, digits(t, 100, 2), parse("preset=features lr=0.0005 epochs=20")...)
	w.remedied(w.after(1000), nil)
	if r := w.trainer.Snapshot(); r.Status == train.Finished || r.Settings.Epochs != 40 {
		t.Errorf("the run is %s, with %d epochs", r.Status, r.Settings.Epochs)
	}
}

func TestAStoppedRunGetsTheAdviceThatItsLimitGives(t *testing.T) {
	d := digits(t, 100, 2)
	for choices, want := range map[string]Topic{
		"model=mvrbm epochs=20":                              "",
		"model=mvgrbm lr=0.0005 epochs=20":                   RateTooLow,
		"model=rbm preset=features lr=0.0002 epochs=20":      RateTooLow,
		"model=mvrbm preset=features hidden=2x2 epochs=200":  AtLimit,
		"model=mvrbm preset=features hidden=2x2 lr=0.000001": RateTooLow,
	} {
		w := watch(t, d, parse(choices)...)
		live := w.after(2000)
		got, err := On(t.Context(), w.input.Run, d, 1)
		must(t, err)
		if got.Topic != want || got.Sentence != live.Sentence {
			t.Errorf("%s gets %q and, live, %q; want the topic %q", choices, got.Sentence, live.Sentence, want)
		}
	}
}

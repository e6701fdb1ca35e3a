package train

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
)

func TestFitEqualsATrainerOnTheSameImages(t *testing.T) {
	d := spots(t)
	training, test := d.Split(1)
	for _, kind := range model.Kinds() {
		fitted, err := Fit(t.Context(), training, Settings{Model: kind, Epochs: 30})
		must(t, err)
		want := begin(t, d, "holdout=0 epochs=30 model="+string(kind)).Train(t.Context(), nil)
		checkSame(t, string(kind), fitted.Run, want)

		features, err := fitted.Features(t.Context(), test)
		must(t, err)
		last := make([]float32, 72)
		test.Image(49, last)
		if len(features) != 50 || !slices.EqualFunc(features[49], want.Model.Hidden(last), near) {
			t.Errorf("%s: the last of %d features is not the last image's", kind, len(features))
		}

		predicted, err := fitted.Predict(t.Context(), test)
		must(t, err)
		result, err := fitted.Evaluate(t.Context(), test)
		must(t, err)
		right := 0
		for i, name := range predicted {
			if name == test.Classes[test.Label(i)] {
				right++
			}
		}
		if right < 40 || float64(right)/50 != *result.Accuracy {
			t.Errorf("%s: %d of 50 predictions are right, and the accuracy is %v", kind, right, *result.Accuracy)
		}
	}
}

func near(a, b float32) bool { return a-b < 1e-5 && b-a < 1e-5 }

func TestFitTakesCompleteSettingsAsTheyAre(t *testing.T) {
	d := spots(t)
	s, err := Resolve(d, choices("momentum=0 decay=0 epochs=1")...)
	must(t, err)
	fitted, err := Fit(t.Context(), d.All, s)
	must(t, err)
	if !reflect.DeepEqual(fitted.Run.Settings, s) {
		t.Errorf("it trained with %+v", fitted.Run.Settings)
	}
}

func second[T any](_ T, err error) error { return err }

func TestMisuseIsAnError(t *testing.T) {
	d, ctx := spots(t), t.Context()
	fitted, err := Fit(ctx, d.All, Settings{Model: model.ClassMVRBM, Epochs: 1})
	must(t, err)
	turned, err := data.NewSet(data.Size{Rows: 9, Cols: 8}, make([]float32, 3*72), nil, nil)
	must(t, err)
	unlabelled, err := Fit(ctx, turned, Settings{Epochs: 1})
	must(t, err)
	path := filepath.Join(t.TempDir(), "run.npz")
	must(t, fitted.Run.Save(path))
	record, err := OpenRecord(path)
	must(t, err)
	cancelled, cancel := context.WithCancel(ctx)
	cancel()

	for _, c := range []struct {
		err  error
		want string
	}{
		{second(fitted.Predict(ctx, turned)), "takes images of 8x9, and these are 9x8"},
		{second(fitted.Features(ctx, turned)), "takes images of 8x9, and these are 9x8"},
		{second(fitted.Evaluate(ctx, nil)), "no images"},
		{second(new(Fitted).Features(ctx, turned)), "no run"},
		{second(unlabelled.Predict(ctx, turned)), "without labels"},
		{second(Fit(ctx, nil, Settings{})), "no training images"},
		{second(Fit(ctx, turned, Settings{Model: model.ClassRBM})), "needs images of two classes"},
		{second(Fit(ctx, turned, Settings{Model: "cnn"})), "model must be"},
		{second(Fit(ctx, turned, Settings{Rate: -1})), "lr must be"},
		{second(Fit(ctx, d.All, Settings{Rate: 1000})), "diverged"},
		{second(Fit(cancelled, d.All, Settings{})), "canceled"},
		{record.Save(path), "OpenRecord leaves the weights out"},
		{second(Resume(d, nil, Options{})), "no run"},
		{second(New(nil, fitted.Run.Settings, Options{})), "no data"},
		{second(Resolve(nil)), "no data"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want %q", c.err, c.want)
		}
	}
}

func TestTheReadmeShowsTheTestedExample(t *testing.T) {
	example, err := os.ReadFile("example_test.go")
	must(t, err)
	readme, err := os.ReadFile("../../README.md")
	must(t, err)
	shown := regexp.MustCompile("(?s)```go\r?\n(.*?)```").FindSubmatch(readme)
	if shown == nil {
		t.Fatal("the README has no Go example")
	}
	words := func(text []byte) string { return strings.Join(strings.Fields(string(text)), " ") }
	if !strings.Contains(words(example), words(shown[1])) {
		t.Errorf("the README shows\n%s\nwhich is not ExampleFit", shown[1])
	}
}

func TestALoadedModelSaysWhenItNeedsItsTrainingImages(t *testing.T) {
	training, test := spots(t).Split(1)
	for kind, needs := range map[model.Kind]bool{model.MVGRBM: true, model.ClassRBM: false} {
		fitted, err := Fit(t.Context(), training, Settings{Model: kind, Epochs: 2})
		must(t, err)
		want, err := fitted.Predict(t.Context(), test)
		must(t, err)
		path := filepath.Join(t.TempDir(), "run.npz")
		must(t, fitted.Save(path))
		loaded, err := Load(path)
		must(t, err)
		if _, err := loaded.Predict(t.Context(), test); (err != nil && strings.Contains(err.Error(), "Fitted.Training")) != needs {
			t.Errorf("%s: %v", kind, err)
		}
		loaded.Training = training
		if got, err := loaded.Predict(t.Context(), test); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s predicts %v, and did %v: %v", kind, got, want, err)
		}
	}
}

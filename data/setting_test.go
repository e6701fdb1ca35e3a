package data

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

var everySetting = Source{
	Data: "/a", Test: "/b", Size: Size{3, 4}, Shape: Size{5, 6}, Transpose: true, Labels: "last", Variable: "X", Range: "0..1",
	TrainPerClass: 1, TrainPerGroup: 2, TestShare: 0.1, TestGroups: 3, Fold: "2/5",
	Validation: "v", SplitRules: 1, AsStored: true, ClassLevel: 2, FirstIndex: "0",
	Tiles: Size{7, 8}, FirstPage: true, Classes: "a,b", LabelsPerClass: 4,
	Colour: true, Patches: Size{7, 8}, Whiten: true,
}

func TestEveryFieldHasARowOfItsStoredName(t *testing.T) {
	var rebuilt Source
	for _, setting := range Table() {
		var alone Source
		value := setting.Get(everySetting)
		if setting.Set(&alone, value) != nil || setting.Set(&rebuilt, value) != nil {
			t.Fatalf("%s refuses its own value %q", setting.Name, value)
		}
		stored, _ := json.Marshal(alone)
		if !strings.HasPrefix(string(stored), `{"`+strings.ReplaceAll(setting.Name, "-", "_")+`":`) {
			t.Errorf("%s is stored as %s", setting.Name, stored)
		}
		if err := setting.Set(&alone, ""); err != nil || alone != (Source{}) || setting.Get(alone) != "" {
			t.Errorf("unsetting %s left %+v, %v", setting.Name, alone, err)
		}
	}
	if rebuilt != everySetting || len(Table()) != reflect.TypeFor[Source]().NumField() {
		t.Errorf("the table gives %+v", rebuilt)
	}
}

func TestWithTakesOneStage(t *testing.T) {
	for stage, want := range map[Stage]Source{
		Locating: {Data: "/a", Test: "/b", Validation: "v"},
		Reading: {
			Shape: Size{5, 6}, Tiles: Size{7, 8}, Transpose: true, Labels: "last", Variable: "X", Range: "0..1",
			AsStored: true, FirstPage: true, ClassLevel: 2, FirstIndex: "0", Classes: "a,b",
		},
		Preparing: {Size: Size{3, 4}, Colour: true, Patches: Size{7, 8}, Whiten: true},
		Splitting: {TrainPerClass: 1, TrainPerGroup: 2, TestShare: 0.1, TestGroups: 3, Fold: "2/5"},
		Labelling: {LabelsPerClass: 4},
	} {
		if got := (Source{}).With(stage, everySetting); got != want || got.With(stage, Source{}) != (Source{}) {
			t.Errorf("stage %d gave %+v", stage, got)
		}
	}
}

func TestBadTextChangesNothing(t *testing.T) {
	for name, texts := range map[string][]string{
		"size": {"3x"}, "transpose": {"maybe"}, "train-per-class": {"0", "-1", "2.5", "1e30", "NaN", "few"},
		"test-share": {"0", "1", "NaN", "half"}, "fold": {"0/5", "6/5", "1/1", "3", "1/2/3"},
	} {
		setting, _ := Lookup(name)
		for _, text := range texts {
			src := everySetting
			if err := setting.Set(&src, text); err == nil || !strings.Contains(err.Error(), text) || src != everySetting {
				t.Errorf("%s %s gave %+v, %v", name, text, src, err)
			}
		}
	}
}

func TestValidateNamesTheFlag(t *testing.T) {
	for want, src := range map[string]Source{
		`--size must be RxC, each from 1 to 4096, not "5000x1"`:        {Size: Size{5000, 1}},
		`--shape must be RxC, each from 1 to 32768, not "0x1"`:         {Shape: Size{0, 1}},
		`--train-per-group must be a whole number from 1 up, not "-1"`: {TrainPerGroup: -1},
		`--test-share must be a number between 0 and 1, not "1"`:       {TestShare: 1},
		"give only one of --test and --fold":                           {Test: "a", Fold: "1/2"},
		"give only one of --train-per-group and --test-share":          {TrainPerGroup: 1, TestShare: 0.5},
		"give only one of --test and --test-share":                     {Test: "a", TestShare: 0.5},
	} {
		if err := src.Validate(); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSourceKeepsItsStoredForm(t *testing.T) {
	const stored = `{"data":"/a","test":"/b","size":"3x4","shape":"5x6","transpose":true,"labels":"last",` +
		`"variable":"X","range":"0..1","train_per_class":1,"train_per_group":2,"test_share":0.5}`
	want := Source{
		Data: "/a", Test: "/b", Size: Size{3, 4}, Shape: Size{5, 6}, Transpose: true, Labels: "last", Variable: "X", Range: "0..1",
		TrainPerClass: 1, TrainPerGroup: 2, TestShare: 0.5,
	}
	var got Source
	if err := json.Unmarshal([]byte(stored), &got); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
	if text, _ := json.Marshal([]Source{{}, want}); string(text) != "[{},"+stored+"]" {
		t.Errorf("got %s", text)
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]Size{
		"28": {28, 28}, "3x4": {3, 4}, "3 × 4": {3, 4}, "3X4": {3, 4}, "": {}, "0x4": {}, "3x": {}, "3x4x5": {},
	} {
		if got, err := ParseSize(text); got != want || (err != nil) != (want == Size{}) {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
}

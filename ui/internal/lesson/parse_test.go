package lesson

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"kronoscope/data"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

const sample = "testdata/format1.txt"

var testTabs = []string{"train", "try-it"}

func sampleSteps() []Step {
	src := data.Source{Data: filepath.Join("testdata", "my digits.npz"), TrainPerClass: 20, Size: data.Size{Rows: 14, Cols: 14}}
	return []Step{{
		Heading: "One", Line: 10, Paragraphs: []string{"It’s a paragraph on two lines: 3×3.", "Another.", "- An item."},
		Fresh: true, Data: src, Until: 1.5, Pace: 2 * time.Minute, Tab: "train", Panels: []int{1}, Hidden: []string{"model", "lr"},
		Start:        []train.Choice{train.Preset.To("features"), train.Epochs.To("4"), train.Model.To("mvrbm"), train.Hidden.To("3x3")},
		Expectations: []Comparison{{21, "error = limit ± 0.02", Operand{Figure: "error"}, Operand{Figure: "limit"}, "=", 0.02}},
	}, {
		Heading: "Two", Line: 23, Data: src, Until: 4, Pace: 2 * time.Minute, Tab: "try-it", Hidden: []string{"model"},
		Changes: []train.Choice{{Name: "lr", Value: "0.5"}, {Name: "momentum", Value: "0"}},
		Tries:   []Try{{"image", 3}, {"noise", 0}},
		Expectations: []Comparison{
			{29, "accuracy > 90%", Operand{Figure: "accuracy"}, Operand{Number: 0.9}, ">", 0},
			{30, "diverged", Operand{Figure: "diverged"}, Operand{Number: 1}, "=", 0},
		},
	}}
}

func TestFormat1HoweverItIsSaved(t *testing.T) {
	raw, err := os.ReadFile(sample)
	if err != nil {
		t.Fatal(err)
	}
	in := func(e encoding.Encoding) func(string) string {
		return func(s string) string {
			s, _ = e.NewEncoder().String(s)
			return s
		}
	}
	for name, save := range map[string]func(string) string{
		"as it is":       strings.Clone,
		"UTF-8 BOM":      in(unicode.UTF8BOM),
		"UTF-16":         in(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 BE":      in(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-16, no BOM": in(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"Windows-1252":   in(charmap.Windows1252),
		"CRLF":           strings.NewReplacer("\n", "\r\n").Replace,
		"CR":             strings.NewReplacer("\n", "\r").Replace,
		"odd spacing":    strings.NewReplacer("\n", " \n\t", "=", " =\u00a0", "@", "@ ", "2 min", "2\tmin").Replace,
		"as typed": strings.NewReplacer("0.5 ", "0,5; ", "1.5", "epoch 1,5", "3x3", "3 × 3", "@tab try-it",
			"@Tab: Try it // next").Replace,
	} {
		text := save(string(raw))
		l, err := Parse(sample, []byte(text), testTabs)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if l.Title != "Every directive" || !reflect.DeepEqual(l.Steps, sampleSteps()) {
			t.Errorf("%s: read %q, %+v", name, l.Title, l.Steps)
		}
		path := filepath.Join(t.TempDir(), "saved")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil || !Is(path) {
			t.Errorf("%s: not taken for a lesson: %v", name, err)
		}
	}
	if Is("parse.go") || Is("testdata") {
		t.Error("something else was taken for a lesson")
	}
}

func TestTheDefaultPresetIsThatOfTheLessonsFormat(t *testing.T) {
	text, err := os.ReadFile("testdata/format3.txt")
	if err != nil {
		t.Fatal(err)
	}
	d := runtest.Bars(t, true)
	for format, want := range map[string][]string{
		"format 2": {"features", "features", "generative"},
		"format 3": {"default with Adam", "default with Adam", "generative with Adam"},
	} {
		l, err := Parse("a.txt", []byte(strings.Replace(string(text), "format 3", format, 1)), nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, step := range l.Steps {
			s, err := train.Resolve(d, step.Start...)
			got := s.Preset
			if s.Adam {
				got += " with Adam"
			}
			if err != nil || got != want[i] {
				t.Errorf("in %s, step %d has the preset %s (%v)", format, i+1, got, err)
			}
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	const head = "Kronoscope lesson, format 1\n## a\n"
	for text, want := range map[string]string{
		"":                                                      `line 1: a lesson begins with`,
		"## a\n@until 1":                                        `line 2: a lesson begins with`,
		"Kronoscope lesson, format 4":                           `line 1: this lesson is in format 4`,
		"Kronoscope lesson, format 1\n#T":                       `line 2: the lesson has no steps`,
		head + "# b":                                            `line 3: one # marks the title`,
		head + "@untill 2":                                      `line 3: there is no directive "untill"`,
		head + "@until":                                         `line 3: @until needs something`,
		head + "@until 1,000":                                   `line 3: @until takes an epoch`,
		head + "@until 2\n## b\n@until 2":                       `line 5: the run is at epoch 2 already`,
		head + "@set model=rbm":                                 `line 3: model cannot change during a run`,
		head + "@set lr 0.1":                                    `line 3: write a setting as name=value`,
		head + "@start momentum=2":                              `line 3: momentum must be`,
		head + "@start batch=1,000":                             `line 3: batch must be`,
		head + "@data mnist colours=3":                          `line 3: there is no data setting "colours"`,
		head + "@pace soon":                                     `line 3: @pace takes`,
		head + "@tab nowhere":                                   `line 3: there is no tab "nowhere"`,
		head + "@panel 0":                                       `line 3: @panel takes`,
		head + "@hide lr, rate":                                 `line 3: there is no control "rate"`,
		head + "@try image":                                     `line 3: image takes the number`,
		head + "@expect eror < 1":                               `line 3: there is no figure "eror"`,
		head + "@expect error <":                                `line 3: write a comparison`,
		head + "@expect weights = 1,000":                        `line 3: "1,000" is not a number`,
		head + "@panel 1 2 3":                                   `line 3: @panel takes one or two`,
		head + "@again lr=1":                                    `line 3: @again repeats`,
		head + "@name a<b":                                      `line 3: a run's name`,
		head + "@name a\n## b\n@name A":                         `line 5: an earlier step has a run named`,
		head + "@name a\n@beside filters of a":                  `line 4: no earlier step has @name a`,
		head + "@name a\n## b\n@beside a":                       `line 5: @beside takes`,
		head + "@name a\n## b\n@expect capped of a < 1":         `line 5: capped cannot be taken from an earlier run`,
		head + "@goal epoch < 3":                                `line 3: epoch cannot be a goal`,
		head + "@layer model=rbm":                               `line 3: @layer builds on`,
		head + "## b\n@layer lr=1":                              `line 4: @layer must name its model`,
		head + "@hand x=2":                                      `line 3: "x=2": give 4 digits`,
		head + "@hand\n@plane":                                  `line 4: a step shows one small machine`,
		head + "@hand\n@expect plane-gain > 0\n## b":            `line 2: plane-gain is a figure of a step that has @plane`,
		head + "@plane\n@goal error < 1":                        `line 2: the goal of a step with @plane`,
		head + "@name a\n## b\n@plane\n@beside density of a":    `line 4: @beside density needs`,
		head + "@goal 3 > error":                                `line 3: a goal begins with a figure`,
		head + "@goal error < 1 and":                            `line 3: "`,
		"Kronoscope lesson, format 3\n## a\nIt is {{eror}}.":    `line 3: there is no figure "eror"`,
		"Kronoscope lesson, format 3\n## a\nIt is {{error\n}}.": `line 3: close each {{`,
	} {
		if _, err := Parse("a.txt", []byte(text), testTabs); err == nil || !strings.Contains(err.Error(), "a.txt, "+want) {
			t.Errorf("%q gave %v; want %q", text, err, want)
		}
	}
}

func TestBuiltInLessonsPassEveryCheck(t *testing.T) {
	for _, l := range BuiltIn() {
		if _, err := Parse(l.File, l.Text, nil); err != nil {
			t.Error(err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, l := range BuiltIn() {
		f.Add(l.Text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if l, err := Parse("a.txt", text, testTabs); err == nil && !l.Steps[0].Fresh {
			t.Error("the first step has no run")
		}
	})
}

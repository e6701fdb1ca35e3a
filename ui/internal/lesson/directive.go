package lesson

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"kronoscope/data"
	"kronoscope/model/train"
)

// A directive is a line that starts with @.
type directive struct {
	name string
	read func(p *parser, rest string) error
	bare bool // nothing need follow it
}

var directives = []directive{
	{name: "chapter", read: (*parser).chapter},
	{name: "data", read: (*parser).data},
	{name: "start", read: (*parser).start, bare: true},
	{name: "again", read: (*parser).again},
	{name: "layer", read: (*parser).layer},
	{name: "name", read: (*parser).name},
	{name: "set", read: (*parser).set},
	{name: "until", read: (*parser).until},
	{name: "pace", read: (*parser).pace},
	{name: "tab", read: (*parser).tab},
	{name: "panel", read: (*parser).panel},
	{name: "beside", read: (*parser).beside},
	{name: "hide", read: (*parser).hide},
	{name: "show", read: (*parser).show},
	{name: "try", read: (*parser).try},
	{name: "weights", read: (*parser).weights},
	{name: "stage", read: (*parser).stage},
	{name: "walk", read: (*parser).walk},
	machineDirective("memory"),
	machineDirective("hand"),
	machineDirective("plane"),
	{name: "expect", read: (*parser).expect},
	{name: "goal", read: (*parser).goal},
}

var firstWord = regexp.MustCompile(`^(\pL*)[\s:]*(.*)`)

func (p *parser) direct(line string) error {
	parts := firstWord.FindStringSubmatch(line)
	d, err := find("directive", strings.ToLower(parts[1]), directives, func(d directive) string { return d.name })
	if err != nil {
		return err
	}
	rest, _, _ := strings.Cut(parts[2], " //")
	rest = strings.TrimSpace(rest)
	if rest == "" && !d.bare {
		return fmt.Errorf("@%s needs something after it", d.name)
	}
	return d.read(p, rest)
}

// find looks a name up in a table, or says what names there are.
func find[T any](what, name string, table []T, nameOf func(T) string) (found T, err error) {
	var names []string
	for _, row := range table {
		if nameOf(row) == name {
			return row, nil
		}
		names = append(names, nameOf(row))
	}
	return found, fmt.Errorf("there is no %s %q; there are %s", what, name, strings.Join(names, ", "))
}

func among(what, name string, names []string) error {
	_, err := find(what, name, names, func(s string) string { return s })
	return err
}

var assignment = regexp.MustCompile(`([A-Za-z][\w-]*)\s*=`)

// pairs reads "a=1, b = 2", and gives whatever comes before the first name too.
func pairs(text string) (before string, choices []train.Choice) {
	const around = " \t,;\"'“”"
	for _, at := range slices.Backward(assignment.FindAllStringSubmatchIndex(text, -1)) {
		choices = slices.Insert(choices, 0, train.Choice{
			Name: strings.ToLower(text[at[2]:at[3]]), Value: strings.Trim(text[at[1]:], around),
		})
		text = strings.TrimSuffix(text[:at[0]], "--")
	}
	return strings.Trim(text, around), choices
}

func (p *parser) chapter(rest string) error {
	p.lesson.Chapter = tidy(rest)
	return nil
}

func (p *parser) data(rest string) error {
	name, options := pairs(rest)
	src := data.Source{Data: p.path(name)}
	for _, o := range options {
		setting, err := find("data setting", o.Name, data.Table(), func(s data.Setting) string { return s.Name })
		if err != nil {
			return err
		}
		if setting.Path && setting.Stage == data.Locating {
			o.Value = p.path(o.Value)
		}
		if err := setting.Set(&src, o.Value); err != nil {
			return err
		}
	}
	p.step.Data, p.step.Fresh = src, true
	return src.Validate()
}

// path finds data beside the lesson, unless it is in the catalogue.
func (p *parser) path(name string) string {
	listed := slices.ContainsFunc(data.Catalogue(), func(e data.Entry) bool { return strings.EqualFold(e.Name, name) })
	switch {
	case listed || name == "":
		return strings.ToLower(name)
	case filepath.IsAbs(name):
		return name
	}
	return filepath.Join(p.folder, name)
}

func (p *parser) start(rest string) error {
	choices, err := settings(rest, false)
	p.step.Start, p.step.Fresh = append(p.step.Start, choices...), true
	return err
}

// again begins a new run as the last one began, but for some settings.
func (p *parser) again(rest string) error {
	for _, s := range slices.Backward(p.lesson.Steps) {
		if s.Fresh {
			p.step.Start, p.step.Base = slices.Concat(s.Start, p.step.Start), s.Base
			return p.start(rest)
		}
	}
	return errors.New("@again repeats the run of an earlier step, and there is none: use @start")
}

// layer begins a new run on the hidden units of the run as the step before leaves it.
func (p *parser) layer(rest string) error {
	p.step.Base = len(p.lesson.Steps)
	if err := p.start(rest); err != nil {
		return err
	}
	if p.step.Base == 0 {
		return errors.New("@layer builds on the run of the step before, and there is none: use @start")
	}
	if !slices.ContainsFunc(p.step.Start, func(c train.Choice) bool { return c.Is(train.Model) }) {
		return errors.New("@layer must name its model, as in model=rbm")
	}
	return nil
}

func (p *parser) set(rest string) error {
	choices, err := settings(rest, true)
	p.step.Changes = append(p.step.Changes, choices...)
	return err
}

func settings(text string, live bool) ([]train.Choice, error) {
	stray, choices := pairs(text)
	if stray != "" {
		return nil, fmt.Errorf("write a setting as name=value, such as lr=0.05, not %q", stray)
	}
	for i, c := range choices {
		setting, err := train.Lookup(c.Name)
		if err != nil {
			return nil, err
		}
		if live && !setting.Live {
			return nil, fmt.Errorf("%s cannot change during a run: give it to @start", c.Name)
		}
		if !setting.Whole { // in a whole number a comma could only separate thousands, so it is refused
			c.Value = numeral.Replace(c.Value)
		}
		var s train.Settings
		if err := setting.Set(&s, c.Stored().Value); err != nil {
			return nil, err
		}
		choices[i].Value = setting.Get(s)
	}
	return choices, nil
}

var thousands = regexp.MustCompile(`^[1-9]\d*,\d{3}$`)

func (p *parser) until(rest string) error {
	rest = strings.TrimSpace(strings.TrimPrefix(strings.ToLower(rest), "epoch"))
	epoch, err := strconv.ParseFloat(numeral.Replace(rest), 64)
	if err != nil || thousands.MatchString(rest) || !(epoch > 0 && epoch <= 1e6) {
		return fmt.Errorf("@until takes an epoch above 0, such as 2.5 or 1000, not %q", rest)
	}
	if reached := p.reached(); !p.step.Fresh && epoch <= reached {
		return fmt.Errorf("the run is at epoch %v already: @until counts from its start, and a @start above it begins a new one", reached)
	}
	p.step.Until = epoch
	return nil
}

func (p *parser) pace(rest string) error {
	text := strings.NewReplacer("seconds", "s", "second", "s", "minutes", "m", "minute", "m", "min", "m", " ",
		"").Replace(strings.ToLower(tidy(rest)))
	if text == "full" {
		text = "0"
	}
	pace, err := time.ParseDuration(numeral.Replace(text))
	if err != nil || pace < 0 || pace > time.Hour {
		return fmt.Errorf("@pace takes a time of up to an hour, such as 10 s or 2 min, or the word full, not %q", rest)
	}
	p.step.Pace = pace
	return nil
}

const (
	trainTab = "train"
	tryTab   = "try-it"
)

func (p *parser) tab(rest string) error {
	p.step.Tab = strings.Join(splitList(rest), "-")
	if p.tabs == nil {
		return nil
	}
	return among("tab", p.step.Tab, p.tabs)
}

// trainPanels names the panels of the Train tab, in reading order.
var trainPanels = []string{"reconstructions", "filters", "confusion", "curves"}

func (p *parser) panel(rest string) error {
	p.step.Panels = nil
	for _, name := range splitList(rest) {
		n, err := strconv.Atoi(name)
		if err != nil {
			n = slices.Index(trainPanels, name) + 1
		}
		if n < 1 || n > 9 || len(p.step.Panels) == 2 {
			return fmt.Errorf("@panel takes one or two panels, by number or from %s, not %q", strings.Join(trainPanels, ", "), rest)
		}
		p.step.Panels = append(p.step.Panels, n-1)
	}
	return nil
}

// Controls that a lesson can hide, besides the knob of each setting.
const (
	Data     = "data"
	More     = "more"
	Sidebar  = "sidebar"
	Pace     = "pace"
	Tabs     = "tabs"
	Training = "play"
)

func controls(list string) ([]string, error) {
	known := []string{Sidebar, Data, More, Pace, Tabs, Training}
	for _, s := range train.Table() {
		known = append(known, s.Name)
	}
	for _, name := range splitList(list) {
		if err := among("control", name, known); err != nil {
			return nil, err
		}
	}
	return splitList(list), nil
}

func (p *parser) hide(rest string) error {
	names, err := controls(rest)
	p.step.Hidden = slices.Concat(p.step.Hidden, names)
	return err
}

func (p *parser) show(rest string) error {
	names, err := controls(rest)
	p.step.Hidden = slices.DeleteFunc(slices.Clone(p.step.Hidden), func(name string) bool { return slices.Contains(names, name) })
	return err
}

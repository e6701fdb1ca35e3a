package plot

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kronoscope/model/words"
)

// An Option is one choice about a figure. The command line and the export dialog both read and write it as text,
// where the empty text is the default.
type Option struct {
	Name, Help string   // of its flag
	Kinds      []string // the names of those that it changes; nil is every kind
	// Label, if set, gives it a place in the export dialog. Neighbours with one label share a row.
	Label string
	// Hint, if set, gives the words in its empty field, or beside its check box.
	Hint func(Look) string
	Values
}

// Values are what an option may be. They also know where [Options] keep it.
type Values struct {
	Control Control
	Choices []string // of a [Choice]; the first is the default

	get func(o Options, name string) string
	set func(o *Options, name, text string) error // the error says what the text must be
}

// A Control is a way to enter a value.
type Control int

// The controls.
const (
	Text Control = iota
	Number
	Choice
	Toggle // "true" or "false"; its flag takes no value
)

// AllOptions lists the rows of the table, and then those that the kinds bring.
func AllOptions() []Option {
	all := slices.Clone(optionTable)
	for _, kind := range Kinds {
		for _, option := range kind.Options {
			option.Kinds = []string{kind.Name, AllKinds}
			all = append(all, option)
		}
	}
	return all
}

// Changes reports whether the option has an effect on the named kind.
func (p Option) Changes(kind string) bool { return p.Kinds == nil || slices.Contains(p.Kinds, kind) }

// Get gives the option's value.
func (p Option) Get(o Options) string { return p.get(o, p.Name) }

// Set changes the option's value, or says what it must be.
func (p Option) Set(o *Options, text string) error {
	if err := p.set(o, p.Name, text); err != nil {
		return fmt.Errorf("%s must be %w, not %q", p.Name, err, text)
	}
	return nil
}

// LookupOption finds an option by the name of its flag.
func LookupOption(name string) (Option, error) {
	for _, option := range AllOptions() {
		if option.Name == name {
			return option, nil
		}
	}
	return Option{}, fmt.Errorf("a figure has no option %q", name)
}

// Check says what is wrong with the options, whatever the figure.
func (o Options) Check() error {
	for _, option := range AllOptions() {
		if err := option.Set(&o, option.Get(o)); err != nil {
			return err
		}
	}
	if o.Bank.Top != 0 && o.Bank.Units != "" {
		return errors.New("top and units both choose the filters: give one of them")
	}
	return nil
}

// Arguments make `kronoscope` draw the named kind of figure of some run files, with options that are [Options.ForExport].
func (o Options) Arguments(kind, out string, runs ...string) []string {
	args := slices.Concat([]string{"figure"}, runs, []string{"--kind", kind})
	for _, option := range AllOptions() {
		switch value := option.Get(o); {
		case value == "" || !option.Changes(kind):
		case option.Control == Toggle:
			args = append(args, "--"+option.Name)
		default:
			args = append(args, "--"+option.Name, value)
		}
	}
	return append(args, "--out", out)
}

// Text gives the value of an option whose row names no field.
func (o Options) Text(name string) string {
	others, _ := url.ParseQuery(o.others) // only Encode writes it
	return others.Get(name)
}

// Number is [Options.Text] for a number. It is 0 if the option is not set.
func (o Options) Number(name string) float64 {
	number, _ := strconv.ParseFloat(o.Text(name), 64)
	return number
}

func (o *Options) setText(name, text string) {
	others, _ := url.ParseQuery(o.others)
	if others.Set(name, text); text == "" {
		others.Del(name)
	}
	o.others = others.Encode()
}

// parsed makes a value of any type, whose zero is the default. It is kept in a field or, if that is nil, for [Options.Text].
func parsed[T comparable](control Control, parse func(string) (T, error), format func(T) string, field func(*Options) *T) Values {
	var zero T
	asText := func(value T) string {
		if value == zero {
			return ""
		}
		return format(value)
	}
	return Values{
		Control: control,
		get: func(o Options, name string) string {
			if field == nil {
				return o.Text(name)
			}
			return asText(*field(&o))
		},
		set: func(o *Options, name, text string) error {
			value, err := parse(text)
			if text == "" {
				value = zero
			} else if err != nil {
				return err
			}
			if field == nil {
				o.setText(name, asText(value))
			} else {
				*field(o) = value
			}
			return nil
		},
	}
}

func sprint[T any](value T) string { return fmt.Sprint(value) }

// unless gives the error that a value must be so, unless it is.
func unless(ok bool, format string, args ...any) error {
	if ok {
		return nil
	}
	return fmt.Errorf(format, args...)
}

func text(field func(*Options) *string) Values {
	return parsed(Text, func(text string) (string, error) { return text, nil }, sprint, field)
}

func toggle(field func(*Options) *bool) Values {
	return parsed(Toggle, strconv.ParseBool, strconv.FormatBool, field)
}

func formatNumber(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }

func number(field func(*Options) *float64) Values {
	return parsed(Number, func(text string) (float64, error) {
		v, err := strconv.ParseFloat(text, 64)
		return v, unless(err == nil && !math.IsNaN(v) && !math.IsInf(v, 0), "a number")
	}, formatNumber, field)
}

func between(least, most float64, field func(*Options) *float64) Values {
	return parsed(Number, func(text string) (float64, error) {
		v, err := strconv.ParseFloat(text, 64)
		return v, unless(err == nil && v >= least && v <= most, "from %g to %g", least, most)
	}, formatNumber, field)
}

func parseCount(text string, most int) (int, error) {
	n, err := strconv.Atoi(text)
	return n, unless(err == nil && n >= 1 && n <= most, "from 1 to %s", words.Count(most))
}

func count(most int, field func(*Options) *int) Values {
	return parsed(Number, func(text string) (int, error) { return parseCount(text, most) }, strconv.Itoa, field)
}

// ordinal is a place that people count from 1, and the field from 0.
func ordinal(field func(*Options) *int) Values {
	return parsed(Number, func(text string) (int, error) {
		n, err := parseCount(text, mostCount)
		return n - 1, err
	}, func(i int) string { return strconv.Itoa(i + 1) }, field)
}

// choice is one of some values, each with its name.
func choice[T comparable](names []string, values []T, field func(*Options) *T) Values {
	last := len(names) - 1
	v := parsed(Choice, func(text string) (T, error) {
		i := slices.Index(names, strings.Replace(strings.ToLower(text), "gray", "grey", 1))
		return values[max(i, 0)], unless(i >= 0, "%s or %s", strings.Join(names[:last], ", "), names[last])
	}, func(value T) string {
		if i := slices.Index(values, value); i >= 0 {
			return names[i]
		}
		return fmt.Sprint(value) // from damaged preferences, which [Options.Check] then refuses
	}, field)
	v.Choices = names
	return v
}

// named is a choice that is kept as its name.
func named(names []string, field func(*Options) *string) Values { return choice(names, names, field) }

// Chosen is the index of a choice's value among its Choices.
func (p Option) Chosen(o Options) int { return slices.Index(p.Choices, cmp.Or(p.Get(o), p.Choices[0])) }

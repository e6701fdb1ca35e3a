// Package field reads and writes one field of a struct as text. Tables of settings are made of these fields,
// so that a flag, a form and a stored file all accept the same values and refuse the rest in the same words.
package field

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Domain describes the values that a field takes, for making a flag or a control.
type Domain struct {
	Takes    string   // in words, to follow "must be"
	Choices  []string // every value of a choice or a switch; otherwise nil
	Min, Max float64  // the range of a number, or of a size's sides
	Whole    bool     // no fractions
	Switch   bool     // on or off, so its flag needs no value
	Size     bool     // rows and columns
}

// A Field gives access to one variable.
type Field struct {
	Domain
	Get    func() string // returns text that Set reads back exactly
	IsZero func() bool

	set   func(text string) bool
	clear func()
}

// New makes a field of any type. Parse reports whether the text is a value of the domain.
func New[T comparable](value *T, domain Domain, parse func(text string) (T, bool), format func(T) string) Field {
	var zero T
	return Field{
		Domain: domain,
		Get:    func() string { return format(*value) },
		IsZero: func() bool { return *value == zero },
		clear:  func() { *value = zero },
		set: func(text string) bool {
			v, ok := parse(text)
			if ok {
				*value = v
			}
			return ok
		},
	}
}

// Set reads text into the variable. Other text leaves it as it was, with an error that calls the field by name.
func (f Field) Set(name, text string) error {
	if !f.set(text) {
		return fmt.Errorf("%s must be %s, not %q", name, f.Takes, text)
	}
	return nil
}

// Optional returns the field with its zero value meaning "not set", which is read and written as empty text.
func (f Field) Optional() Field {
	optional := f
	optional.Get = func() string {
		if f.IsZero() {
			return ""
		}
		return f.Get()
	}
	optional.set = func(text string) bool {
		if text == "" {
			f.clear()
			return true
		}
		return f.set(text)
	}
	return optional
}

// Text is a field that takes any text.
func Text(value *string) Field {
	return Checked(value, "text", func(text string) (string, bool) { return text, true })
}

// Checked is a field of text with a syntax of its own. Parse returns the spelling to store.
func Checked(value *string, takes string, parse func(text string) (string, bool)) Field {
	return New(value, Domain{Takes: takes}, parse, func(text string) string { return text })
}

// Switch is a field that is true or false.
func Switch(value *bool) Field {
	parse := func(text string) (bool, bool) {
		on, err := strconv.ParseBool(strings.TrimSpace(text))
		return on, err == nil
	}
	return New(value, Domain{Takes: "true or false", Choices: []string{"false", "true"}, Switch: true}, parse, strconv.FormatBool)
}

// Choice is a field that takes one of two or more lower-case words, typed in either case.
func Choice[T ~string](value *T, words ...T) Field {
	choices := make([]string, len(words))
	for i, word := range words {
		choices[i] = string(word)
	}
	parse := func(text string) (T, bool) {
		word := T(strings.ToLower(strings.TrimSpace(text)))
		return word, slices.Contains(words, word)
	}
	last := len(choices) - 1
	takes := strings.Join(choices[:last], ", ") + " or " + choices[last]
	return New(value, Domain{Takes: takes, Choices: choices}, parse, func(word T) string { return string(word) })
}

// Unlimited is the upper limit of a number that has no natural one.
const Unlimited = math.MaxInt32

// Number is a field that takes a number from least to most. An integer may be written as 5.0 or 1e3.
func Number[T int | uint64 | float64](value *T, least, most float64) Field {
	domain := Domain{Takes: "a number ", Min: least, Max: most, Whole: T(1)/2 == 0}
	if domain.Whole {
		domain.Takes = "a whole number "
	}
	if most == Unlimited {
		domain.Takes += "from " + FormatNumber(least) + " up"
	} else {
		domain.Takes += "from " + FormatNumber(least) + " to " + FormatNumber(most)
	}
	parse := func(text string) (T, bool) {
		v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		v = cmp.Or(v, 0) // −0 is 0
		return T(v), err == nil && v >= least && v <= most && float64(T(v)) == v
	}
	return New(value, domain, parse, func(v T) string { return FormatNumber(float64(v)) })
}

// Share is a field that takes a number above 0 and below 1.
func Share(value *float64) Field {
	f := Number(value, math.SmallestNonzeroFloat64, math.Nextafter(1, 0))
	f.Takes = "a number between 0 and 1"
	return f
}

// FormatNumber writes a number exactly, and a whole one without an exponent.
func FormatNumber(v float64) string {
	if v == math.Trunc(v) {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

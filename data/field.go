package data

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"kronoscope/data/internal/guess"
)

// field is a field of a Source, of one of the types below. Its zero value means "not set".
type field interface {
	get() string
	set(name, text string) error
	check() error // of a value that is set
}

type textField struct{ value *string }

func (f textField) get() string  { return *f.value }
func (f textField) check() error { return nil }

func (f textField) set(_, text string) error {
	*f.value = text
	return nil
}

type rangeField struct{ textField }

func (f rangeField) check() error {
	_, err := parseRange(*f.value)
	return err
}

// parseRange reads "0..16". Black may be the greater value, which inverts the images.
func parseRange(text string) (guess.Span, error) {
	black, white, _ := strings.Cut(text, "..")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(black), 32)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(white), 32)
	if lowErr != nil || highErr != nil || low == high || notFinite(float32(high-low)) {
		return guess.Span{}, errors.New("give the values of black and white, such as 0..16 or -1..1")
	}
	return guess.Span{Low: low, High: high}, nil
}

type foldField struct{ textField }

func (f foldField) check() error {
	_, _, err := parseFold(*f.value)
	return err
}

// set keeps one spelling of each fold, since sources are compared.
func (f foldField) set(name, text string) error {
	if text == "" {
		return f.textField.set(name, text)
	}
	index, count, err := parseFold(text)
	if err != nil {
		return fmt.Errorf("%s %s: %w", name, text, err)
	}
	return f.textField.set(name, fmt.Sprintf("%d/%d", index, count))
}

// parseFold reads "2/5", the second fold of five.
func parseFold(text string) (index, count int, err error) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if indexErr != nil || countErr != nil || count < 2 || index < 1 || index > count {
		return 0, 0, errors.New("give I/K, such as 1/5, with K at least 2 and I from 1 to K")
	}
	return index, count, nil
}

type switchField struct{ value *bool }

func (f switchField) check() error { return nil }
func (f switchField) get() string  { return spell(*f.value) }

func (f switchField) set(name, text string) error {
	on, err := strconv.ParseBool(text)
	if err != nil && text != "" {
		return fmt.Errorf("%s must be true or false, not %s", name, text)
	}
	*f.value = on
	return nil
}

type sizeField struct {
	value   *Size
	maxSide int
}

func (f sizeField) get() string              { return f.value.String() }
func (f sizeField) set(_, text string) error { return f.value.UnmarshalText([]byte(text)) }

func (f sizeField) check() error {
	if !f.value.valid() || max(f.value.Rows, f.value.Cols) > f.maxSide {
		return fmt.Errorf("each side must be from 1 to %d", f.maxSide)
	}
	return nil
}

type countField struct{ value *int }

func (f countField) get() string { return spell(*f.value) }

func (f countField) set(name, text string) error {
	v, err := strconv.ParseFloat(text, 64) // so that 5.0 and 1e3 will do
	if text != "" && (err != nil || v < 1 || float64(int(v)) != v) {
		return fmt.Errorf("%s must be a whole number from 1 up, not %s", name, text)
	}
	*f.value = int(v)
	return nil
}

func (f countField) check() error {
	if *f.value < 1 {
		return errors.New("must be at least 1")
	}
	return nil
}

type shareField struct{ value *float64 }

func (f shareField) get() string { return spell(*f.value) }

func (f shareField) set(name, text string) error {
	v, err := strconv.ParseFloat(text, 64)
	if text != "" && (err != nil || !(v > 0 && v < 1)) {
		return fmt.Errorf("%s must be a number between 0 and 1, not %s", name, text)
	}
	*f.value = v
	return nil
}

func (f shareField) check() error {
	if !(*f.value > 0 && *f.value < 1) {
		return errors.New("must be above 0 and below 1")
	}
	return nil
}

// spell returns a value as text, or "" for zero.
func spell[T bool | int | float64](value T) string {
	var zero T
	if value == zero {
		return ""
	}
	return fmt.Sprint(value)
}

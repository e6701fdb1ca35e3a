package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
)

// value is a field of Settings as text.
type value interface {
	// parse sets the field, unless the text is not in the setting's range.
	parse(text string, s Setting) bool
	format() string
	zero() bool
	describe(s Setting) string
}

type number[T int | uint64 | float64] struct{ field *T }

func (n number[T]) parse(text string, s Setting) bool {
	v, err := strconv.ParseFloat(text, 64)
	if err != nil || !(v >= s.Min && v <= s.Max) || s.Whole && v != math.Trunc(v) {
		return false
	}
	*n.field = T(math.Abs(v)) // −0 is 0
	return true
}

func (n number[T]) format() string { return formatNumber(float64(*n.field)) }

func (n number[T]) zero() bool { return *n.field == 0 }

func (n number[T]) describe(s Setting) string {
	if s.Whole {
		return "a whole number " + span(s)
	}
	return "a number " + span(s)
}

// oneOrMore is a count that holds 1 as 0, so that its zero value means one.
type oneOrMore number[int]

func (n oneOrMore) parse(text string, s Setting) bool {
	ok := number[int](n).parse(text, s)
	if ok && *n.field == 1 {
		*n.field = 0
	}
	return ok
}

func (n oneOrMore) format() string            { return strconv.Itoa(cmp.Or(*n.field, 1)) }
func (n oneOrMore) zero() bool                { return *n.field == 0 }
func (n oneOrMore) describe(s Setting) string { return number[int](n).describe(s) }

func formatNumber(v float64) string {
	if v == math.Trunc(v) {
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

func span(s Setting) string { return "from " + formatNumber(s.Min) + " to " + formatNumber(s.Max) }

type size struct{ field *data.Size }

func (z size) parse(text string, s Setting) bool {
	v, err := data.ParseSize(text)
	if err != nil || isBare(text) || float64(min(v.Rows, v.Cols)) < s.Min || float64(max(v.Rows, v.Cols)) > s.Max {
		return false
	}
	*z.field = v
	return true
}

// isBare reports whether a size is one number, which could count either units or rows.
func isBare(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// sizesFor says what to write in place of a bare number, or "" if it stands for no size in the setting's range.
func sizesFor(text string, s Setting) string {
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 || float64(n) > s.Max*s.Max {
		return ""
	}
	rows := int(math.Round(math.Sqrt(float64(n))))
	near := data.Size{Rows: rows, Cols: (n + rows/2) / rows}
	for k := rows; 4*k*k >= n; k-- { // the squarest exact size, unless it is a strip
		if n%k == 0 && float64(n/k) <= s.Max {
			near = data.Size{Rows: k, Cols: n / k}
			break
		}
	}
	advice := fmt.Sprintf(": write %v for %d units", near, near.Rows*near.Cols)
	if n > 1 && float64(n) <= s.Max {
		advice += fmt.Sprintf(", or %dx%d for %d", n, n, n*n)
	}
	return advice
}

func (z size) format() string { return z.field.String() }

func (z size) zero() bool { return *z.field == data.Size{} }

func (z size) describe(s Setting) string { return "KxL, each " + span(s) }

type word[T ~string] struct{ field *T }

func (w word[T]) parse(text string, s Setting) bool {
	text = strings.ToLower(text)
	if !slices.Contains(s.Choices, text) {
		return false
	}
	*w.field = T(text)
	return true
}

func (w word[T]) format() string { return string(*w.field) }

func (w word[T]) zero() bool { return *w.field == "" }

func (w word[T]) describe(s Setting) string {
	last := len(s.Choices) - 1
	return strings.Join(s.Choices[:last], ", ") + " or " + s.Choices[last]
}

type toggle struct{ field *bool }

func (t toggle) parse(text string, _ Setting) bool {
	v, err := strconv.ParseBool(text)
	if err == nil {
		*t.field = v
	}
	return err == nil
}

func (t toggle) format() string { return strconv.FormatBool(*t.field) }

func (t toggle) zero() bool { return !*t.field }

func (t toggle) describe(Setting) string { return "true or false" }

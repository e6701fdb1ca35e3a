package train

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"kronoscope/data"
	"kronoscope/data/field"
	"kronoscope/model"
)

// oneOrMore is a count that stores 1 as 0, so that the field's zero value means one.
func oneOrMore(value *int, most float64) field.Field {
	var n int
	count := field.Number(&n, 1, most)
	parse := func(text string) (int, bool) {
		ok := count.Set("", text) == nil
		if n == 1 {
			return 0, ok
		}
		return n, ok
	}
	return field.New(value, count.Domain, parse, func(v int) string { return strconv.Itoa(cmp.Or(v, 1)) })
}

// sizesFor says what to write in place of the bare number n, or "" if no size has so many units.
func sizesFor(n, maxSide int) string {
	if n < 1 || n > maxSide*maxSide {
		return ""
	}
	rows := int(math.Round(math.Sqrt(float64(n))))
	near := data.Size{Rows: rows, Cols: (n + rows/2) / rows}
	for k := rows; 4*k*k >= n; k-- { // the squarest exact size, unless it is a strip
		if n%k == 0 && n/k <= maxSide {
			near = data.Size{Rows: k, Cols: n / k}
			break
		}
	}
	advice := fmt.Sprintf(": write %v for %d units", near, near.Rows*near.Cols)
	if n > 1 && n <= maxSide {
		advice += fmt.Sprintf(", or %dx%d for %d", n, n, n*n)
	}
	return advice
}

// A Spread lists the values of a number that are worth trying, given its present one.
type Spread func(now float64) []float64

func exactly(values ...float64) Spread { return func(float64) []float64 { return values } }

func multiples(factors ...float64) Spread {
	return func(now float64) []float64 {
		values := make([]float64, len(factors))
		for i, factor := range factors {
			values[i] = twoDigits(now * factor)
		}
		return values
	}
}

func twoDigits(v float64) float64 {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 2, 64), 64)
	return v
}

// Around suggests values of the setting to sweep, on both sides of the one that a run has.
func (s Setting) Around(r *Run) []string {
	inRange := func(v float64) float64 {
		if s.Whole {
			v = math.Round(v)
		}
		return min(max(v, s.Min), s.Max)
	}
	var values []string
	switch {
	case s.Is(Model) && len(r.Data.Classes) < 2:
		return slices.DeleteFunc(slices.Clone(s.Choices), func(kind string) bool { return model.Shape{Kind: model.Kind(kind)}.Predicts() })
	case s.Choices != nil:
		return s.Choices
	case s.Size:
		now, _ := data.ParseSize(s.Get(r.Settings))
		for _, factor := range []float64{1.0 / 3, 2.0 / 3, 1, 4.0 / 3} {
			side := func(n int) int { return int(inRange(float64(n) * factor)) }
			values = append(values, data.Size{Rows: side(now.Rows), Cols: side(now.Cols)}.String())
		}
	default:
		spread := s.sweep
		if spread == nil {
			spread = multiples(0.25, 0.5, 1, 2, 4)
		}
		for _, v := range spread(s.Number(r.Settings)) {
			values = append(values, strconv.FormatFloat(inRange(v), 'f', -1, 64))
		}
	}
	return slices.Compact(values)
}

package data

import (
	"fmt"
	"strconv"
	"strings"

	"kronoscope/data/field"
	"kronoscope/data/internal/guess"
)

// SizeField is a field that takes a size. Form names its sides in messages, as "RxC" does.
func SizeField(value *Size, form string, maxSide int) field.Field {
	takes := form + ", each from 1 to " + strconv.Itoa(maxSide)
	domain := field.Domain{Takes: takes, Min: 1, Max: float64(maxSide), Whole: true, Size: true}
	parse := func(text string) (Size, bool) {
		size, err := ParseSize(text)
		return size, err == nil && max(size.Rows, size.Cols) <= maxSide
	}
	return field.New(value, domain, parse, Size.String)
}

func rangeField(value *string) field.Field {
	return field.Checked(value, "the values of black and white, such as 0..16 or -1..1", func(text string) (string, bool) {
		_, ok := parseRange(text)
		return text, ok
	})
}

// parseRange reads "0..16". Black may be the greater value, which inverts the images.
func parseRange(text string) (span guess.Span, ok bool) {
	black, white, _ := strings.Cut(text, "..")
	low, lowErr := strconv.ParseFloat(strings.TrimSpace(black), 32)
	high, highErr := strconv.ParseFloat(strings.TrimSpace(white), 32)
	if lowErr != nil || highErr != nil || low == high || notFinite(float32(high-low)) {
		return guess.Span{}, false
	}
	return guess.Span{Low: low, High: high}, true
}

// foldField stores one spelling of each fold, since sources are compared with ==.
func foldField(value *string) field.Field {
	return field.Checked(value, "I/K, such as 1/5, with K at least 2 and I from 1 to K", func(text string) (string, bool) {
		index, count, ok := parseFold(text)
		return fmt.Sprintf("%d/%d", index, count), ok
	})
}

// parseFold reads "2/5", the second fold of five.
func parseFold(text string) (index, count int, ok bool) {
	before, after, _ := strings.Cut(text, "/")
	index, indexErr := strconv.Atoi(strings.TrimSpace(before))
	count, countErr := strconv.Atoi(strings.TrimSpace(after))
	if indexErr != nil || countErr != nil || count < 2 || index < 1 || index > count {
		return 0, 0, false
	}
	return index, count, true
}

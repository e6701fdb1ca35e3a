package data

import (
	"fmt"
	"strconv"
	"strings"

	"kronoscope/data/internal/ingest"
	"kronoscope/data/internal/limit"
)

// Size is the height and width of a matrix. The zero Size means "not set".
type Size struct{ Rows, Cols int }

// ParseSize reads "28x28" (also with X or ×), or "28" for a square.
func ParseSize(text string) (Size, error) {
	first, second, found := strings.Cut(strings.NewReplacer("X", "x", "×", "x").Replace(text), "x")
	if !found {
		second = first
	}
	rows, rowsErr := strconv.Atoi(strings.TrimSpace(first))
	cols, colsErr := strconv.Atoi(strings.TrimSpace(second))
	size := Size{rows, cols}
	if rowsErr != nil || colsErr != nil || !size.valid() {
		return Size{}, fmt.Errorf("%q is not a size: write rows x columns, such as 28x28, each from 1 to %d", text, limit.Side)
	}
	return size, nil
}

// String returns the size as ParseSize reads it, or "" if it is not set.
func (s Size) String() string {
	if s == (Size{}) {
		return ""
	}
	return ingest.Size(s).String()
}

// MarshalText implements [encoding.TextMarshaler].
func (s Size) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText implements [encoding.TextUnmarshaler]. Empty text unsets the size.
func (s *Size) UnmarshalText(text []byte) error {
	if len(text) == 0 {
		*s = Size{}
		return nil
	}
	size, err := ParseSize(string(text))
	if err == nil {
		*s = size
	}
	return err
}

func (s Size) valid() bool { return ingest.Size(s).Valid() }

func (s Size) area() int { return s.Rows * s.Cols }

// Package arraytest holds what the tests of the array formats share.
package arraytest

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kronoscope/data/internal/array"
)

// check fails unless each array has as many elements as its dimensions say, which all later code relies on.
func check(t *testing.T, arrays []array.Array) {
	t.Helper()
	for _, a := range arrays {
		want, got := 1, len(a.Text)+len(a.Cells)+len(a.Files)
		for _, d := range a.Dims {
			want *= d
		}
		if a.Values != nil {
			got += a.Values.Len()
		}
		if a.Other == "" && got != want {
			t.Fatalf("%v has %d elements", a, got)
		}
		check(t, a.Cells)
	}
}

// Reader is a parser that is given a whole file.
type Reader func(file []byte) ([]array.Array, error)

// Fuzz gives a parser the files that match pattern, and the fuzzer's changes to them.
func Fuzz(f *testing.F, pattern string, read Reader) {
	f.Helper()
	paths, _ := filepath.Glob(pattern)
	for _, path := range paths {
		f.Add(Load(f, path))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		if arrays, err := read(file); err == nil {
			check(t, arrays)
		}
	})
}

// Load returns the content of a fixture.
func Load(tb testing.TB, path string) []byte {
	tb.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

// Section presents a file to a parser that reads it out of order.
func Section(file []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))
}

// expected is an array as Python's library for the format reads it.
type expected struct {
	Dims   []int
	Values []float64 // in row-major order
	Text   []string
	Cells  []expected
	Other  string // a phrase in the reason why it is not read
}

// Compare reads each file that matches pattern, and compares its arrays with those in NAME.json.
func Compare(t *testing.T, pattern string, read Reader) {
	t.Helper()
	paths, _ := filepath.Glob(pattern)
	if paths == nil {
		t.Fatal("no file matches", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var want map[string]expected
			if err := json.Unmarshal(Load(t, strings.TrimSuffix(path, filepath.Ext(path))+".json"), &want); err != nil {
				t.Fatal(err)
			}
			arrays, err := read(Load(t, path))
			if err != nil || len(arrays) != len(want) {
				t.Fatalf("got %v and %v, want %d arrays", arrays, err, len(want))
			}
			survivesDamage(t, Load(t, path), read)
			for _, a := range arrays {
				if !want[a.Name].matches(a) {
					t.Errorf("got %v, want %.200v", a, want[a.Name])
				}
			}
		})
	}
}

func (e expected) matches(a array.Array) bool {
	if e.Other != "" {
		return strings.Contains(a.Other, e.Other)
	}
	var values []float64
	if a.Values != nil {
		rowMajor := array.Stack([]array.Array{a}).Values
		for i := range rowMajor.Len() {
			values = append(values, rowMajor.At(i))
		}
	}
	return slices.Equal(a.Dims, e.Dims) && slices.Equal(values, e.Values) && slices.Equal(a.Text, e.Text) &&
		slices.EqualFunc(e.Cells, a.Cells, expected.matches)
}

// survivesDamage changes bytes of a file, one at a time.
func survivesDamage(t *testing.T, file []byte, read Reader) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		damaged := bytes.Clone(file)
		damaged[random.IntN(len(file))] ^= 1 << random.IntN(8)
		if arrays, err := read(damaged); err == nil {
			check(t, arrays)
		}
	}
}

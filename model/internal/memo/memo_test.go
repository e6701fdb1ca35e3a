package memo

import (
	"runtime"
	"slices"
	"testing"
	"weak"

	"kronoscope/data"
)

func newSet(t *testing.T) *data.Set {
	t.Helper()
	set, err := data.NewSet(data.Size{Rows: 1, Cols: 1}, []float32{0, 1}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestAValueIsWorkedOutOnceForItsSetAndKey(t *testing.T) {
	table, a, b, calls := Table[string, int]{Most: 2}, newSet(t), newSet(t), 0
	get := func(set *data.Set, key string) int { return table.Get(set, key, func() int { calls++; return calls }) }
	got := []int{get(a, "x"), get(a, "y"), get(b, "x"), get(a, "x"), get(a, "one too many"), get(a, "x"), get(b, "x")}
	if want := []int{1, 2, 3, 1, 4, 5, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestATableKeepsNoSetAlive(t *testing.T) {
	table, set := &Table[int, int]{Most: 1}, newSet(t)
	table.Get(set, 0, set.Len)
	left := weak.Make(set)
	runtime.GC()
	if left.Value() != nil {
		t.Error("the set outlived its last use")
	}
	runtime.KeepAlive(table)
}

package guess

import "testing"

func TestRange(t *testing.T) {
	for seen, want := range map[Span]Span{
		{0, 0}: {0, 1}, {0.1, 0.8}: {0, 1}, {0, 16}: {0, 16}, {2, 235}: {0, 255}, {0, 100}: {0, 100}, {0, 4000}: {0, 4095},
		{-1, 0.98}: {-1, 1}, {-100, 100}: {-100, 100}, {-128, 120}: {-128, 127}, {-0.42, 2.8}: {-0.42, 2.8}, {-3, -3}: {-3, 3},
	} {
		if got := Range(seen); got != want {
			t.Errorf("%v is read as %v, want %v", seen, got, want)
		}
	}
}

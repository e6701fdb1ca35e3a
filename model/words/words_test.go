package words

import "testing"

func TestEpochsAreNeverWrittenWithAnExponent(t *testing.T) {
	for epoch, want := range map[float64]string{0: "0", 0.01234: "0.0123", 9.996: "10", 99.96: "100", 999.7: "1,000", 2000: "2,000", 123456.2: "123,456"} {
		if got := Epoch(epoch); got != want {
			t.Errorf("epoch %v is written %q, want %q", epoch, got, want)
		}
	}
}

//go:build long

package app

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestLongTuneRecoversFromABadRate(t *testing.T) {
	shared := os.Getenv("KRONOSCOPE_TEST_DATA")
	for name, flags := range map[string][]string{
		"MNIST":  nil,
		"ETH-80": {"--data", filepath.Join(shared, "eth80"), "--size", "32x32", "--train-per-group", "21"},
		"ORL":    {"--data", filepath.Join(shared, "samples", "ORL_32x32.mat")},
	} {
		t.Run(name, func(t *testing.T) {
			if flags != nil && shared == "" {
				t.Skip("KRONOSCOPE_TEST_DATA is not set")
			}
			usual, _ := trainUntil(t.Context(), t, flags...)
			for _, factor := range []float64{100, 0.01} {
				rate, began := fmt.Sprint(usual.Settings.Rate*factor), time.Now()
				out, err := exec.Command("kronoscope",
					append([]string{"tune", "--json", "--rank-by", "accuracy", "--lr", rate}, flags...)...).Output()
				var tuned tuneSummary
				if err != nil || json.Unmarshal(out, &tuned) != nil {
					t.Fatalf("%v: %s", err, out)
				}
				t.Logf("from %s: accuracy %.4f (defaults %.4f) in %.1f s, %d trials, %.4g epochs of %+v",
					rate, *tuned.Accuracy, *usual.Accuracy, time.Since(began).Seconds(),
					len(tuned.Tuning.Trials), tuned.Epochs, tuned.Tuning.Winner)
				if *tuned.Accuracy < *usual.Accuracy-0.01 {
					t.Error("that is more than 0.01 below the defaults")
				}
			}
		})
	}
}

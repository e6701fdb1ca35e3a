package report

import (
	"fmt"
	"strings"
)

// String is a few lines on what the report holds.
func (s *Summary) String() string {
	var lines []string
	if s.Quick {
		lines = append(lines, NotComparable)
	}
	statuses := count(s.Rows, func(r Row) Status { return r.Status }, Finished, Diverged, Unfinished, NotRun)
	if short := len(only(s.Rows, Row.short)); short > 0 && !s.Quick {
		statuses += fmt.Sprintf(". Ours is below the paper's figure in %d", short)
	}
	lines = append(lines, "Rows: "+statuses+".")
	if !s.Quick {
		lines = append(lines,
			"Verdicts: "+count(s.Verdicts, func(v Verdict) Finding { return v.Finding }, Holds, Fails, NotShown, NotTested)+".")
	}
	return strings.Join(append(lines, "The report is "+s.Report), "\n")
}

// count says how many items are of each kind that occurs.
func count[T any, K ~string](items []T, kind func(T) K, kinds ...K) string {
	counts := map[K]int{}
	for _, item := range items {
		counts[kind(item)]++
	}
	var parts []string
	for _, k := range kinds {
		if counts[k] > 0 {
			parts = append(parts, fmt.Sprintf("%s (%d)", k, counts[k]))
		}
	}
	return strings.Join(parts, ", ")
}

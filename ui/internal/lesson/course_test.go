package lesson

import (
	"flag"
	"slices"
	"strings"
	"testing"
)

var seeds = flag.Uint64("seeds", 1, "give every built-in lesson on this many seeds")

func TestEveryLessonKeepsItsPromises(t *testing.T) {
	for _, l := range BuiltIn() {
		t.Run(l.File, func(t *testing.T) {
			t.Parallel()
			c := newClassroom(t)
			for seed := range *seeds {
				c.reports, c.Seed = nil, seed+1
				c.Begin(l)
				for i, step := range l.Steps {
					if err := c.finish(); err != nil {
						t.Errorf("seed %d: %v", c.Seed, err)
					}
					if c.Strayed() {
						t.Errorf("seed %d, line %d: the step strayed by itself", c.Seed, step.Line)
					}
					for _, e := range step.Expectations {
						now := c.observe()
						t.Logf("seed %d, line %d: %s (%.4g, %.4g)", c.Seed, e.Line, e.Text, e.Left.figure().of(now), e.Right.figure().of(now))
					}
					if text := strings.Join(c.Paragraphs(), " "); step.Quotes != nil && strings.Contains(text, "…") {
						t.Errorf("line %d quotes a figure that it lacks: %s", step.Line, text)
					}
					c.Go(i + 1)
				}
			}
		})
	}
}

// Every step of a built-in lesson claims something.
func TestEveryStepHasAnExpectation(t *testing.T) {
	for _, l := range BuiltIn() {
		for _, step := range l.Steps {
			if step.Goal == nil && !slices.ContainsFunc(step.Expectations, func(e Comparison) bool { return e.Left.Figure != "" }) {
				t.Errorf("%s, line %d: %q measures nothing", l.File, step.Line, step.Heading)
			}
		}
	}
}

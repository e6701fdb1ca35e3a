//go:build long

package lesson

import (
	"fmt"
	"strings"
	"testing"
)

// solutions has, for each goal of each exercise, directives that do what a student might.
var solutions = map[string][]string{
	"1.2-exercise.txt": {"@memory store=25, rbm", "@memory pick=1, damage=8, keep, pick=1, damage=8, keep, pick=1, damage=8, keep"},
	"2.3-exercise.txt": {
		"@hand w11=4, w14=4, w12=-4, w13=-4, w22=4, w23=4, w21=-4, w24=-4, c1=-1.4, c2=-2.6",
		"@hand b1=-3.5, b4=-3.5, b2=3.5, b3=3.5, w11=7, w14=7, w12=-7, w13=-7, c1=1.1",
	},
	"3.3-exercise.txt": {"@plane hidden=6, learned", "@plane hidden=16, learned"},
	"4.3-exercise.txt": {"@start hidden=4x4 lr=0.1 cd=10\n@until 1000"},
	"5.3-exercise.txt": {"@plane no leaps, persistent=false, learned", "@start hidden=12x12 persistent=true epochs=25\n@until 25"},
	"6.2-exercise.txt": {"@start preset=default model=mvgrbm hidden=10x10 epochs=30\n@until 30", "@start hidden=5x5\n@until 10"},
	"7.5-exercise.txt": {"@start hidden=14x14 lr=0.05 momentum=0.9\n@until 30"},
	"9.2-exercise.txt": {"@start hidden=5x8\n@until 15"},
	"8.2-exercise.txt": {"@start hidden=28x28 shift=1 terms=2\n@until 12"},
}

func TestLongEveryExerciseCanBeMetButNotByPressingPlay(t *testing.T) {
	c := newClassroom(t)
	for _, l := range BuiltIn() {
		for nth, index := range l.Goals() {
			t.Run(fmt.Sprint(l.File, "/", nth+1), func(t *testing.T) {
				if nth >= len(solutions[l.File]) {
					t.Fatal("it has no solution")
				}
				for seed := range *seeds {
					c.t, c.reports, c.Seed = t, nil, seed+1
					idle, played := c.attempt(l, index, ""), c.attempt(l, index, pressingPlay(&l.Steps[index]))
					solved := c.attempt(l, index, solutions[l.File][nth])
					if idle.Met || played.Met || !solved.Met {
						t.Errorf("seed %d: met idly %v, by playing %v, and by the solution %v", c.Seed, idle.Met, played.Met, solved.Met)
					}
					t.Logf("seed %d: played %q, solved %q", c.Seed, describe(&l.Steps[index], played), describe(&l.Steps[index], solved))
				}
			})
		}
	}
}

// pressingPlay gives the directive that trains a step's machine as it stands.
func pressingPlay(s *Step) string {
	switch s.Machine {
	case "hand", "plane":
		return "@" + s.Machine + " learned"
	case "":
		epochs := 0.0
		for _, c := range s.Start {
			if c.Name == "epochs" {
				_, _ = fmt.Sscan(c.Value, &epochs)
			}
		}
		return fmt.Sprint("@until ", epochs)
	}
	return ""
}

// attempt gives the verdict on a step with some more directives.
func (c *classroom) attempt(l *Lesson, index int, directives string) Verdict {
	c.t.Helper()
	lines := strings.Split(string(l.Text), "\n")
	lines[l.Steps[index].Goal[0].Line-1] += "\n" + directives
	changed, err := Parse(l.File, []byte(strings.Join(lines, "\n")), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	c.Begin(changed)
	c.Go(index)
	if err := c.finish(); err != nil {
		c.t.Fatal(err)
	}
	c.until(func() bool { return c.attempting.verdict.Has(c.candidate()) })
	return c.Verdict()
}

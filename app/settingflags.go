package app

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/model/train"
)

// settingFlags gathers the flags that the table of settings makes.
type settingFlags struct {
	choices []train.Choice // those given, in order
	plan    []plannedChoice
	threads int
}

type plannedChoice struct {
	epoch float64
	train.Choice
}

// addSettingFlags gives a command a flag for each setting, --at and --threads.
func addSettingFlags(cmd *cobra.Command) *settingFlags {
	f := &settingFlags{}
	flags := cmd.Flags()
	flags.SortFlags = false
	for _, s := range train.Table() {
		flags.Func(s.Name, s.Help+" (`"+placeholder(s)+"`: "+s.Range()+")", func(text string) error {
			f.choices = append(f.choices, train.Choice{Name: s.Name, Value: text})
			return s.Set(new(train.Settings), text)
		})
		if slices.Equal(s.Choices, []string{"false", "true"}) {
			flags.Lookup(s.Name).NoOptDefVal = "true"
		}
		_ = cmd.RegisterFlagCompletionFunc(s.Name, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp))
	}
	flags.Func("at", "change a setting after so many epochs, as a knob would (`EPOCH:NAME=VALUE`; repeatable)", f.addPlanned)
	addThreadsFlag(cmd, &f.threads)
	return f
}

func placeholder(s train.Setting) string {
	switch {
	case s.Choices != nil:
		return "WORD"
	case s.Name == "hidden":
		return "SIZE"
	case s.Whole:
		return "N"
	}
	return "X"
}

const maxThreads = 1024

func addThreadsFlag(cmd *cobra.Command, threads *int) {
	cmd.Flags().Func("threads", "work on `N` threads; results do not depend on it (default: every core)", func(text string) error {
		n, err := strconv.Atoi(text)
		if err != nil || n < 0 || n > maxThreads {
			return fmt.Errorf("threads must be a whole number from 0 (every core) to %d", maxThreads)
		}
		*threads = n
		return nil
	})
}

func (f *settingFlags) addPlanned(text string) error {
	when, choice, _ := strings.Cut(text, ":")
	name, value, ok := strings.Cut(choice, "=")
	epoch, err := strconv.ParseFloat(strings.TrimSpace(when), 64)
	if !ok || err != nil {
		return fmt.Errorf("write EPOCH:NAME=VALUE, such as 5:lr=0.01, not %q", text)
	}
	s, err := train.Lookup(strings.TrimSpace(name))
	if err != nil {
		return err
	}
	f.plan = append(f.plan, plannedChoice{epoch, train.Choice{Name: s.Name, Value: value}})
	return s.Set(new(train.Settings), value)
}

func (f *settingFlags) options() train.Options { return train.Options{Threads: f.threads} }

// arrange hands the --at changes to a trainer.
func (f *settingFlags) arrange(t *train.Trainer) error {
	plan := slices.Clone(f.plan) // in time order, since one may move the run's end
	slices.SortStableFunc(plan, func(a, b plannedChoice) int { return cmp.Compare(a.epoch, b.epoch) })
	for _, c := range plan {
		if err := t.Plan(c.epoch, c.Name, c.Value); err != nil {
			return fmt.Errorf("--at %v:%s=%s: %w", c.epoch, c.Name, c.Value, err)
		}
	}
	return nil
}

// warnUnused points out given settings that the model has no use for.
func (f *settingFlags) warnUnused(cmd *cobra.Command, settings train.Settings) {
	for _, c := range f.plan {
		if c.Name == "generative" {
			settings.Generative = 1 // a classifier will have chains later
		}
	}
	for _, c := range f.choices {
		if s, err := train.Lookup(c.Name); err == nil && !s.Affects(settings) {
			warn(cmd, "--%s has no effect on %s", c.Name, settings.Model)
		}
	}
}

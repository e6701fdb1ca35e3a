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
		set := func(text string) error {
			f.choices = append(f.choices, s.To(text))
			return s.Set(new(train.Settings), text)
		}
		if s.Switch {
			flags.BoolFunc(s.Name, s.Help+" (--"+s.Name+"=false turns it off)", set)
		} else {
			flags.Func(s.Name, s.Help+" (`"+placeholder(s)+"`: "+s.Takes+")", set)
		}
		annotate(cmd, s.Name, headingKey, settingsHeading)
		_ = cmd.RegisterFlagCompletionFunc(s.Name, cobra.FixedCompletions(s.Choices, cobra.ShellCompDirectiveNoFileComp))
	}
	flags.Func("at", "change a setting after so many epochs, as a knob would (`EPOCH:NAME=VALUE`; repeatable)", f.addPlanned)
	annotate(cmd, "at", headingKey, settingsHeading)
	addThreadsFlag(cmd, &f.threads)
	return f
}

func placeholder(s train.Setting) string {
	switch {
	case s.Choices != nil:
		return "WORD"
	case s.Size:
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
	f.plan = append(f.plan, plannedChoice{epoch, s.To(value)})
	return s.Set(new(train.Settings), value)
}

func (f *settingFlags) options() train.Options { return train.Options{Threads: f.threads} }

// timedPlan returns the --at changes in time order, since one may move the run's end.
func (f *settingFlags) timedPlan() []plannedChoice {
	return slices.SortedStableFunc(slices.Values(f.plan), func(a, b plannedChoice) int { return cmp.Compare(a.epoch, b.epoch) })
}

// arrange gives the --at changes to a trainer.
func (f *settingFlags) arrange(t *train.Trainer) error {
	for _, c := range f.timedPlan() {
		if err := t.Plan(c.epoch, c.Name, c.Value); err != nil {
			return fmt.Errorf("--at %v:%s=%s: %w", c.epoch, c.Name, c.Value, err)
		}
	}
	return nil
}

// given reports whether any flag gives or changes a setting.
func (f *settingFlags) given() bool { return len(f.choices)+len(f.plan) > 0 }

// warnUnused points out each setting, given by its flag or by --at or named in others, that
// would have no effect at any moment on any of the runs that begin with these settings.
// It is no error, since a script may give the same flags to several models.
func (f *settingFlags) warnUnused(cmd *cobra.Command, starts []train.Settings, others ...string) {
	var names, models []string
	var moments []train.Settings
	for _, c := range f.choices {
		names = append(names, c.Name)
	}
	for _, s := range starts {
		s = f.over(s)
		moments, models = append(moments, s), append(models, string(s.Model))
		for _, c := range f.timedPlan() {
			row, _ := train.Lookup(c.Name) // each was checked as its flag was parsed
			_ = row.Set(&s, c.Value)
			moments, names = append(moments, s), append(names, c.Name)
		}
	}
	for _, name := range append(names, others...) {
		row, err := train.Lookup(name)
		if err != nil || slices.ContainsFunc(moments, row.Applies) { // an axis of folds is no setting
			continue
		}
		unless := ""
		if slices.ContainsFunc(moments, func(s train.Settings) bool { s.Generative = 1; return row.Applies(s) }) {
			unless = " without --generative"
		}
		slices.Sort(models)
		warn(cmd, "--%s has no effect on %s%s", name, strings.Join(slices.Compact(slices.Clone(models)), " or "), unless)
	}
}

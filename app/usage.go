package app

// This file lays out --help, and refuses a mistaken command line in plain words.

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Annotations of flags.
const (
	headingKey = "heading"      // of its part of the help
	emptyKey   = "may be empty" // it is a text of the user's own, and no name of a file
)

// The headings of help, in order.
const (
	ownHeading      = "Flags"
	settingsHeading = "Settings of the model"
	dataHeading     = "Settings of the data"
)

func annotate(cmd *cobra.Command, flag, key, value string) {
	_ = cmd.Flags().SetAnnotation(flag, key, []string{value}) // the caller has just added the flag
}

func setUsage(root *cobra.Command) {
	cobra.AddTemplateFunc("flagHelp", flagHelp)
	root.SetUsageTemplate(strings.Replace(root.UsageTemplate(),
		"Flags:\n{{.LocalFlags.FlagUsages | trimTrailingWhitespaces}}", "{{flagHelp .LocalFlags}}", 1))
}

// flagHelp lists flags under their headings.
func flagHelp(flags *pflag.FlagSet) string {
	lines := map[string][]string{}
	flags.VisitAll(func(f *pflag.Flag) {
		heading := ownHeading
		if given := f.Annotations[headingKey]; given != nil {
			heading = given[0]
		}
		lines[heading] = append(lines[heading], flagLine(f))
	})
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, heading := range []string{ownHeading, settingsHeading, dataHeading} {
		if lines[heading] != nil {
			fmt.Fprintf(w, "%s:\n%s\n\n", heading, strings.Join(lines[heading], "\n"))
		}
	}
	_ = w.Flush() // to memory
	return strings.TrimSpace(text.String())
}

func flagLine(f *pflag.Flag) string {
	name := "    --" + f.Name
	if f.Shorthand != "" {
		name = "-" + f.Shorthand + ", --" + f.Name
	}
	value, help := pflag.UnquoteUsage(f)
	if f.NoOptDefVal == "" {
		name += " " + value
	}
	if f.DefValue != "" && f.DefValue != "false" && f.DefValue != "0" && f.DefValue != "0s" {
		help += " (default " + f.DefValue + ")"
	}
	return "  " + name + "\t" + help
}

const anyNumber = math.MaxInt

// arguments takes from least to most of them, none of them empty.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		form := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		for i, arg := range args {
			_, notSwitch := strconv.ParseBool(arg)
			switch {
			case arg == "":
				return fmt.Errorf("an argument is empty: write %s", form)
			case i < most:
			case notSwitch == nil && len(arg) > 1:
				return fmt.Errorf("%q stands alone: to give a switch a value, write --NAME=%s", arg, arg)
			case most == 0 && cmd.Flags().Lookup("data") != nil && namesData(arg):
				return fmt.Errorf("%s takes only flags: to give it images, write --data %s", cmd.Name(), arg)
			default:
				return fmt.Errorf("%q is one argument too many: write %s", arg, form)
			}
		}
		if len(args) < least {
			return fmt.Errorf("an argument is missing: write %s", form)
		}
		return nil
	}
}

// errEmpty refuses what a script's unset variable leaves. Taken for no flag, it would train on other data, or save nothing.
var errEmpty = errors.New("is empty: give it a value, or leave it out")

// checkNotEmpty refuses a flag of plain text that was given none.
func checkNotEmpty(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(f *pflag.Flag) {
		if err == nil && f.Value.Type() == "string" && f.Value.String() == "" && f.Annotations[emptyKey] == nil {
			err = fmt.Errorf("--%s %w", f.Name, errEmpty)
		}
	})
	return err
}

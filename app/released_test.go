package app

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// testdata/released/commands.txt lists the commands and flags that releases have documented. A
// release adds its new ones. The Go names that users are promised are those of model/train's examples.
func TestReleasedCommandsAndFlagsStillStand(t *testing.T) {
	root := rootCommand(identity{Version: "0"})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	today := commandFacts(root, root.Name())
	released, err := os.ReadFile("testdata/released/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(released)) {
		if fact := strings.TrimSpace(line); !slices.Contains(today, fact) {
			t.Errorf("this no longer works: %s", fact)
		}
	}
}

// commandFacts lists a command, as it is typed, with its flags and subcommands.
func commandFacts(cmd *cobra.Command, typed string) []string {
	facts := []string{"$ " + typed}
	add := func(f *pflag.Flag) {
		value := " VALUE"
		if f.NoOptDefVal != "" {
			value = ""
		}
		facts = append(facts, fmt.Sprintf("$ %s --%s%s", typed, f.Name, value))
		if f.Shorthand != "" {
			facts = append(facts, fmt.Sprintf("$ %s -%s%s", typed, f.Shorthand, value))
		}
	}
	cmd.LocalFlags().VisitAll(add)
	cmd.InheritedFlags().VisitAll(add)
	for _, sub := range cmd.Commands() {
		for _, name := range append([]string{sub.Name()}, sub.Aliases...) {
			facts = append(facts, commandFacts(sub, typed+" "+name)...)
		}
	}
	return facts
}

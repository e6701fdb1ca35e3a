package app

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var release = flag.String("release", "", "write today's API to testdata/api/`NAME`.txt")

// Each file of testdata/api lists what one release promised, a fact to a line.
// Additions pass, and anything that makes a line untrue fails.
func TestAPIOfEveryReleaseStillHolds(t *testing.T) {
	root := rootCommand(identity{Version: "0"})
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	today := slices.Concat(commandFacts(root, root.Name()), goFacts(t))
	slices.Sort(today)
	if *release != "" {
		writeRelease(t, *release, today)
	}

	listings, err := filepath.Glob("testdata/api/*.txt")
	if err != nil || len(listings) == 0 {
		t.Fatalf("no release is listed in testdata/api: %v", err)
	}
	for _, listing := range listings {
		text, err := os.ReadFile(listing)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if fact := strings.TrimSpace(line); !slices.Contains(today, fact) {
				t.Errorf("%s no longer holds: %s", filepath.Base(listing), fact)
			}
		}
	}
}

func writeRelease(t *testing.T, name string, facts []string) {
	t.Helper()
	path := filepath.Join("testdata", "api", name+".txt")
	if _, err := os.Stat(path); err == nil {
		t.Fatalf("%s exists, and a release's listing never changes", path)
	}
	if err := os.WriteFile(path, []byte(strings.Join(facts, "\n")+"\n"), 0o644); err != nil {
		t.Fatal(err)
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

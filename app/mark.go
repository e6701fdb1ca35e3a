package app

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data/output"
	"kronoscope/ui/homework"
)

func markCommand() *cobra.Command {
	var o homework.Options
	cmd := &cobra.Command{
		Use:   "mark FOLDER|FILE.handin…",
		Short: "Mark the homework that students handed in",
		Long: `Mark the homework that students handed in, and print who met which goal.

Each goal is measured again from the student's weights, on the exercise's own data.
The exercise is found by its title: among the lessons at the top of the folder, and
then among the built-in ones. Work that is shared with another student is marked,
and a file that cannot be read gets a row that says why.`,
		Example: `  kronoscope mark week3/
  kronoscope mark week3/ --lesson exercise.txt --out marks.csv`,
		Args: arguments(1, anyNumber),
	}
	cmd.Flags().StringVar(&o.Lesson, "lesson", "", "mark by the goals of the lesson in this `FILE`, and no other")
	out := cmd.Flags().String("out", "", "also write the table to `FILE.csv`")
	addThreadsFlag(cmd, &o.Threads)
	asJSON := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *out != "" {
			if !strings.EqualFold(filepath.Ext(*out), ".csv") {
				return misuse("--out must end in .csv, and %s does not", *out)
			}
			if err := checkOutput(cmd, *out, output.Marks, append(args, o.Lesson)...); err != nil {
				return err
			}
		}
		bar := newProgress(cmd)
		o.Progress, o.Opened = bar.show, guardOf(cmd).addData
		marks, err := homework.Mark(cmd.Context(), o, args...)
		bar.close()
		if err == nil && *out != "" {
			err = marks.SaveCSV(*out)
		}
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(cmd, markSummary{marks, *out})
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s\n", marks.Table().Text(), marks.Summary())
		return err
	}
	return cmd
}

// markSummary is what mark prints. Its JSON keys are a contract.
type markSummary struct {
	*homework.Marks
	Out string `json:"out,omitzero"`
}

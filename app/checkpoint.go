package app

import (
	"time"

	"github.com/spf13/cobra"

	"kronoscope/model/train"
)

// checkpointEvery keeps the loss of a command that is killed to half a minute, even if saving is slow.
var checkpointEvery = 10 * time.Second

// checkpointer returns a function that saves a run to out from time to time, unless out is "".
func checkpointer(cmd *cobra.Command, out string) func(*train.Run) {
	due, warned := time.Now().Add(checkpointEvery), false
	return func(r *train.Run) {
		if out == "" || time.Now().Before(due) {
			return
		}
		if err := r.Save(out); err != nil && !warned {
			warned = true
			warn(cmd, "training goes on, but is not being saved as it goes: %v", err)
		}
		due = time.Now().Add(checkpointEvery)
	}
}

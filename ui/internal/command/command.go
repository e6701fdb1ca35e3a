// Package command forwards to package train, where new code should go.
package command

import "kronoscope/model/train"

// For is [train.Run.Command].
func For(r *train.Run) (string, error) { return r.Command() }

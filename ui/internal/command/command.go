// Package command forwards to package train, where new code should go.
package command

import "kronoscope/model/train"

// For is [train.Run.Command].
func For(r *train.Run) (string, error) { return r.Command() }

// Line is [train.CommandLine].
func Line(args []string) string { return train.CommandLine(args) }

// Needs is [train.Setting.Needed].
func Needs(s train.Setting, start train.Settings) bool { return s.Needed(start) }

package app

import "github.com/spf13/cobra"

func windowCommand(identity) *cobra.Command { return &cobra.Command{Use: "kronoscope"} }

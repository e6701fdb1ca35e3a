package app

import "github.com/spf13/cobra"

func inspectCommand() *cobra.Command { return &cobra.Command{Use: "inspect", Hidden: true} }

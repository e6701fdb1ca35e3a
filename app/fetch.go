package app

import "github.com/spf13/cobra"

func fetchCommand() *cobra.Command { return &cobra.Command{Use: "fetch", Hidden: true} }

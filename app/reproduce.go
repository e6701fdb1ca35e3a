package app

import "github.com/spf13/cobra"

func reproduceCommand() *cobra.Command { return &cobra.Command{Use: "reproduce", Hidden: true} }

package app

import "github.com/spf13/cobra"

func screenshotCommand() *cobra.Command { return &cobra.Command{Use: "screenshot", Hidden: true} }

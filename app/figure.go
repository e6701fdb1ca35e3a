package app

import "github.com/spf13/cobra"

func figureCommand() *cobra.Command { return &cobra.Command{Use: "figure", Hidden: true} }

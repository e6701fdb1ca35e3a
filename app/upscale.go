package app

import "github.com/spf13/cobra"

func upscaleCommand() *cobra.Command { return &cobra.Command{Use: "upscale", Hidden: true} }

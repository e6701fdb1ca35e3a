package app

import (
	"github.com/spf13/cobra"

	"kronoscope/ui/reproduce"
)

func reproduceCommand() *cobra.Command {
	var o reproduce.Options
	cmd := &cobra.Command{
		Use:   "reproduce [EXPERIMENT…]",
		Short: "Run the papers' experiments",
		RunE: func(cmd *cobra.Command, args []string) error {
			o.Experiments = args
			bar := newProgress(cmd)
			defer bar.close()
			return reproduce.Run(cmd.Context(), o, bar.show)
		},
	}
	cmd.Flags().StringVar(&o.Out, "out", "", "keep results in `DIR`")
	cmd.Flags().StringVar(&o.DataDir, "data-dir", "", "look for the data sets in `DIR`")
	cmd.Flags().BoolVar(&o.Quick, "quick", false, "run a much shorter form")
	_ = cmd.MarkFlagRequired("out")
	return cmd
}

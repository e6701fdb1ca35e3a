package app

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/ui"
)

func screenshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "screenshot [RUN.npz] --out FILE.png",
		Short: "Draw the window to a PNG file, with no display",
		Long: `Draw the window to a PNG file, with no display.

With no run, it first trains one to its end with the settings given.`,
		Example: "  kronoscope screenshot run.npz --theme dark --out window.png",
		Args:    arguments(0, 1),
	}
	out := cmd.Flags().String("out", "", "write the picture to `FILE.png`")
	_ = cmd.MarkFlagRequired("out")
	scale := cmd.Flags().Float64("scale", 1, "draw `X` pixels to the point")
	width := cmd.Flags().Int("width", 1400, "the window's width in `POINTS`")
	height := cmd.Flags().Int("height", 900, "the window's height in `POINTS`")
	asJSON, f := addJSONFlag(cmd), addWindowFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		f.options.Width, f.options.Height = *width, *height
		if !strings.EqualFold(filepath.Ext(*out), ".png") {
			return misuse("a screenshot is a PNG file, so --out must end in .png, and %s does not", *out)
		}
		if !(*scale >= 0.5 && *scale <= 4) {
			return misuse("scale must be a number from 0.5 to 4, not %v", *scale)
		}
		if len(args) > 0 && !namesData(args[0]) {
			_, err := os.Stat(args[0])
			return err
		}
		if err := f.check(cmd, args); err != nil {
			return err
		}
		if err := checkOutput(cmd, *out, output.Picture, append(args, f.data.source.Data)...); err != nil {
			return err
		}
		if err := f.open(cmd, args, true); err != nil {
			return err
		}
		if err := ui.Screenshot(cmd.Context(), *out, f.options, *scale); err != nil || !*asJSON {
			return err
		}
		return printScreenshot(cmd, *out)
	}
	return cmd
}

// printScreenshot gives the size in pixels. Its JSON keys are a contract.
func printScreenshot(cmd *cobra.Command, path string) error {
	picture, err := data.ReadImage(path)
	if err != nil {
		return err
	}
	return printJSON(cmd, struct {
		Out    string `json:"out"`
		Width  int    `json:"width"`
		Height int    `json:"height"`
	}{path, picture.Bounds().Dx(), picture.Bounds().Dy()})
}

package app

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/superres"
)

type upscaleFlags struct {
	settings                     *settingFlags
	run, photos, truth, savedRun string
	method                       string
	border                       int
	json                         *bool
}

func upscaleCommand() *cobra.Command {
	var f upscaleFlags
	cmd := &cobra.Command{
		Use:   "upscale IN OUT",
		Short: "Double a photograph's resolution",
		Long: `Double a photograph's width and height with a multimodal MVGRBM or MVRBM,
or by sparse coding. --preset accurate trains for longer, and gives sharper edges.

With neither --run nor --train, it first trains on the embedded photographs.
The ending of OUT picks the format; .png and .tif keep alpha and 16 bits.`,
		Example: `  kronoscope upscale small.jpg large.png
  kronoscope upscale small.jpg large.png --preset accurate
  kronoscope upscale small.png large.png --method sparse --save-run dictionary.npz
  kronoscope upscale small.png large.png --train photos/ --save-run sharp.npz
  kronoscope upscale small.png large.png --run sharp.npz --compare original.png`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, args []string) error { return f.upscale(cmd, args[0], args[1]) },
	}
	flags := cmd.Flags()
	flags.Func("method", "what infers the detail (`WORD`: rbm, which is the default, or sparse for sparse coding)", f.setMethod)
	_ = cmd.RegisterFlagCompletionFunc("method", cobra.FixedCompletions(methodNames, cobra.ShellCompDirectiveNoFileComp))
	flags.StringVar(&f.run, "run", "", "use the trained model or the dictionary in `RUN.npz`")
	flags.StringVar(&f.photos, "train", "", "train on the photographs in and below `DIR`")
	flags.StringVar(&f.savedRun, "save-run", "", "save the run or the dictionary that is trained as `RUN.npz`")
	flags.StringVar(&f.truth, "compare", "", "score bicubic and the model against `TRUTH`, an image twice the size of IN")
	flags.IntVar(&f.border, "border", 2, "leave `N` pixels along each edge out of the scores")
	cmd.MarkFlagsMutuallyExclusive("run", "train")
	cmd.MarkFlagsMutuallyExclusive("run", "save-run")
	f.json, f.settings = addJSONFlag(cmd), addSettingFlags(cmd)
	return cmd
}

// upscaled is what upscale prints. Its JSON keys are a contract.
type upscaled struct {
	Out            string      `json:"out"`
	Width          int         `json:"width"`
	Height         int         `json:"height"`
	Method         string      `json:"method"`
	Model          string      `json:"model"`
	Turned         bool        `json:"turned"` // whether each patch is turned to one orientation
	Data           string      `json:"data"`
	Epochs         float64     `json:"epochs"`
	TrainSeconds   float64     `json:"train_seconds"`
	UpscaleSeconds float64     `json:"upscale_seconds"`
	Compare        *comparison `json:"compare,omitzero"`

	title string // of the model
}

type comparison struct {
	Border  int            `json:"border"`
	Bicubic superres.Score `json:"bicubic"`
	Model   superres.Score `json:"model"`
}

func (f *upscaleFlags) upscale(cmd *cobra.Command, in, out string) error {
	if err := f.check(cmd, in, out); err != nil {
		return err
	}
	if err := f.checkMethod(); err != nil {
		return err
	}
	small, err := data.ReadImage(in)
	if err != nil {
		return err
	}
	// Bicubic goes first, so that a truth of the wrong size wastes no training.
	truth, scores, err := f.scoreBicubic(cmd, small)
	if err != nil {
		return err
	}
	u, result, err := f.upscaler(cmd)
	if err != nil {
		return err
	}
	began := time.Now()
	u.Threads = f.settings.threads
	bar := newProgress(cmd)
	defer bar.close()
	large, err := u.Double(cmd.Context(), small, bar.show)
	if err != nil {
		return err
	}
	result.Out, result.Width, result.Height = out, large.Bounds().Dx(), large.Bounds().Dy()
	result.UpscaleSeconds, result.Compare = time.Since(began).Seconds(), scores
	bar.show("writing "+out, 0, 0)
	if err := superres.Save(cmd.Context(), out, large); err != nil {
		return err
	}
	if scores != nil {
		scores.Model, err = superres.Compare(large, truth, f.border)
		if err != nil {
			return err
		}
	}
	bar.close()
	warnIfFlattened(cmd, out, large)
	return result.print(cmd, *f.json)
}

// check refuses a bad command line before any slow work.
func (f *upscaleFlags) check(cmd *cobra.Command, in, out string) error {
	switch {
	case !slices.Contains(superres.Extensions(), strings.ToLower(filepath.Ext(out))):
		return misuse("OUT must end in one of %s, and %s does not", strings.Join(superres.Extensions(), ", "), out)
	case f.border < 0:
		return misuse("border must be a whole number from 0 up, not %d", f.border)
	case cmd.Flags().Changed("border") && f.truth == "":
		return misuse("--border is left out of the scores, so it goes with --compare")
	case f.run != "" && f.settings.given():
		return misuse("--run uses a model as it is, so it takes no settings; to train it further, use 'kronoscope train --resume'")
	case f.savedRun != "" && resolved(f.savedRun) == resolved(out):
		return misuse("%s cannot hold both the image and the run", out)
	}
	inputs := []string{in, f.truth, f.run, f.photos}
	if err := checkOutput(cmd, out, output.Picture, inputs...); err != nil || f.savedRun == "" {
		return err
	}
	if f.method == methodSparse {
		return checkOutput(cmd, f.savedRun, output.Dictionary, inputs...)
	}
	return checkOutput(cmd, f.savedRun, output.Run, inputs...)
}

// resolved spells a path, which need not exist, from the root and without links.
func resolved(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if direct, err := filepath.EvalSymlinks(path); err == nil {
		return direct
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
}

// scoreBicubic reads the truth and starts the comparison, if one is asked for.
func (f *upscaleFlags) scoreBicubic(cmd *cobra.Command, small image.Image) (image.Image, *comparison, error) {
	if f.truth == "" {
		return nil, nil, nil
	}
	truth, err := data.ReadImage(f.truth)
	if err != nil {
		return nil, nil, err
	}
	bicubic, err := superres.Upscaler{Threads: f.settings.threads}.Double(cmd.Context(), small, nil)
	if err != nil {
		return nil, nil, err
	}
	scores := &comparison{Border: f.border}
	if size := truth.Bounds().Size(); !cmd.Flags().Changed("border") && min(size.X, size.Y) <= 2*f.border+1 {
		f.border, scores.Border = 0, 0 // the usual border would leave nothing
	}
	scores.Bicubic, err = superres.Compare(bicubic, truth, f.border)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot compare with %s: %w", f.truth, err)
	}
	return truth, scores, nil
}

func warnIfFlattened(cmd *cobra.Command, out string, img image.Image) {
	keepsAlpha := slices.Contains([]string{".png", ".tif", ".tiff"}, strings.ToLower(filepath.Ext(out)))
	if img, ok := img.(interface{ Opaque() bool }); ok && !keepsAlpha && !img.Opaque() {
		warn(cmd, "%s is written without transparency, on white; .png and .tif keep it", out)
	}
}

func (u upscaled) print(cmd *cobra.Command, asJSON bool) error {
	if asJSON {
		return printJSON(cmd, u)
	}
	w := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s: %d×%d in %.2g s, by %s trained on %s\n", u.Out, u.Width, u.Height, u.UpscaleSeconds, u.title, u.Data)
	if c := u.Compare; c != nil {
		fmt.Fprintf(w, "bicubic\tPSNR %.2f dB\tSSIM %.4f\n", c.Bicubic.PSNR, c.Bicubic.SSIM)
		fmt.Fprintf(w, "%s\tPSNR %.2f dB\tSSIM %.4f\n", u.title, c.Model.PSNR, c.Model.SSIM)
		fmt.Fprintf(w, "%+.2f dB over bicubic, on luma, with a border of %d pixels left out\n", c.Model.PSNR-c.Bicubic.PSNR, c.Border)
	}
	return w.Flush()
}

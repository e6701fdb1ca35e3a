package app

import (
	"context"
	"fmt"
	"image"
	"os"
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
	border, scale                int
	json                         *bool
}

func upscaleCommand() *cobra.Command {
	var f upscaleFlags
	cmd := &cobra.Command{
		Use:   "upscale IN OUT",
		Short: "Double a photograph's resolution",
		Long: `Double a photograph's width and height with a multimodal MVGRBM or MVRBM,
or by sparse coding. --preset accurate trains a mixture of RBMs, which is sharpest.

With neither --run nor --train, it first trains on the embedded photographs.
The ending of OUT picks the format; .png and .tif keep alpha and 16 bits.
If IN is a folder, each photograph in and below it goes to the folder OUT.`,
		Example: `  kronoscope upscale small.jpg large.png
  kronoscope upscale small.jpg large.png --preset accurate
  kronoscope upscale small/ large/ --scale 4
  kronoscope upscale small.png large.png --method sparse --save-run dictionary.npz
  kronoscope upscale small.png large.png --train photos/ --save-run sharp.npz
  kronoscope upscale small.png large.png --run sharp.npz --compare original.png`,
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error { return f.upscale(cmd, args[0], args[1]) },
	}
	flags := cmd.Flags()
	flags.Func("method", "what infers the detail (`WORD`: rbm, which is the default; mixture; or sparse for sparse coding)", f.setMethod)
	_ = cmd.RegisterFlagCompletionFunc("method", cobra.FixedCompletions(methodNames, cobra.ShellCompDirectiveNoFileComp))
	flags.StringVar(&f.run, "run", "", "use the run, mixture or dictionary in `RUN.npz`")
	flags.StringVar(&f.photos, "train", "", "train on the photographs in and below `DIR`")
	flags.StringVar(&f.savedRun, "save-run", "", "save the run, mixture or dictionary that is trained as `RUN.npz`")
	flags.StringVar(&f.truth, "compare", "", "score bicubic and the model against `TRUTH`, an image the size of OUT")
	flags.IntVar(&f.scale, "scale", 2, "enlarge `N` times: 2, or 4 as two doublings")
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
	Scale          int         `json:"scale"`
	Method         string      `json:"method"`
	Model          string      `json:"model"`
	Turned         bool        `json:"turned"`           // whether each patch is turned to one orientation
	Experts        int         `json:"experts,omitzero"` // in each round of a mixture
	Data           string      `json:"data"`
	Epochs         float64     `json:"epochs"`
	TrainSeconds   float64     `json:"train_seconds"`
	UpscaleSeconds float64     `json:"upscale_seconds"`
	Compare        *comparison `json:"compare,omitzero"`

	title string // of the model
}

type comparison struct {
	Border     int                 `json:"border"`
	Convention superres.Convention `json:"convention"`
	Bicubic    superres.Score      `json:"bicubic"`
	Model      superres.Score      `json:"model"`
}

func (f *upscaleFlags) upscale(cmd *cobra.Command, in, out string) error {
	if err := f.check(cmd, in, out); err != nil {
		return err
	}
	if info, err := os.Stat(in); err == nil && info.IsDir() {
		return f.upscaleFolder(cmd, in, out)
	}
	if !superres.Writes(out) {
		return misuse("OUT must end in one of %s, and %s does not", strings.Join(superres.Extensions(), ", "), out)
	}
	if err := checkOutput(cmd, out, output.Picture, in, f.truth, f.run, f.photos); err != nil {
		return err
	}
	small, metadata, err := f.read(in, out)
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
	result.Out, result.Compare = out, scores
	bar := newProgress(cmd)
	defer bar.close()
	large, err := f.enlarge(cmd.Context(), u, small, metadata, &result, bar.show)
	if err != nil {
		return err
	}
	if scores != nil {
		scores.Model, err = scores.Convention.Compare(large, truth, f.scale, f.border)
		if err != nil {
			return err
		}
	}
	bar.close()
	warnIfFlattened(cmd, out, large)
	return result.print(cmd, *f.json)
}

// read refuses a photograph that could not be enlarged whole, and written to out in its own colours.
func (f *upscaleFlags) read(in, out string) (image.Image, data.Metadata, error) {
	const bytesPerPixel = 18 // of the result
	small, metadata, err := data.ReadPhotograph(in)
	if err != nil {
		return nil, metadata, err
	}
	if err := superres.CheckColours(out, small, metadata); err != nil {
		return nil, metadata, fmt.Errorf("%s: %w", in, err)
	}
	size := small.Bounds().Size().Mul(f.scale)
	if err := data.CheckMemory(bytesPerPixel * int64(size.X) * int64(size.Y)); err != nil {
		return nil, metadata, fmt.Errorf("%s: a result of %d×%d %w", in, size.X, size.Y, err)
	}
	return small, metadata, nil
}

// enlarge writes the large photograph to result.Out, and fills in the rest of result.
func (f *upscaleFlags) enlarge(ctx context.Context, u superres.Upscaler, small image.Image, metadata data.Metadata,
	result *upscaled, progress data.Progress,
) (image.Image, error) {
	began := time.Now()
	large, err := f.doubleToScale(ctx, u, small, progress)
	if err != nil {
		return nil, err
	}
	result.Width, result.Height, result.Scale = large.Bounds().Dx(), large.Bounds().Dy(), f.scale
	result.UpscaleSeconds = time.Since(began).Seconds()
	progress("writing "+result.Out, 0, 0)
	return large, superres.Save(ctx, result.Out, large, metadata.Enlarged(f.scale))
}

func (f *upscaleFlags) doubleToScale(ctx context.Context, u superres.Upscaler, img image.Image,
	progress data.Progress,
) (image.Image, error) {
	u.Threads = f.settings.threads
	img, err := u.Double(ctx, img, progress)
	if err != nil || f.scale == 2 {
		return img, err
	}
	return u.Double(ctx, img, progress)
}

// check refuses a bad command line before any slow work.
func (f *upscaleFlags) check(cmd *cobra.Command, in, out string) error {
	switch {
	case f.scale != 2 && f.scale != 4:
		return misuse("scale must be 2 or 4, not %d", f.scale)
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
	if err := f.checkMethod(cmd); err != nil || f.savedRun == "" {
		return err
	}
	if method, ok := f.fittedMethod(); ok {
		return checkOutput(cmd, f.savedRun, method.Kind, inputs...)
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
	bicubic, err := f.doubleToScale(cmd.Context(), superres.Upscaler{}, small, nil)
	if err != nil {
		return nil, nil, err
	}
	scores := &comparison{Border: f.border, Convention: superres.ConventionOf(small, truth, f.scale)}
	if size := truth.Bounds().Size(); !cmd.Flags().Changed("border") && min(size.X, size.Y) <= 2*f.border+1 {
		f.border, scores.Border = 0, 0 // the usual border would leave nothing
	}
	scores.Bicubic, err = scores.Convention.Compare(bicubic, truth, f.scale, f.border)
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
		fmt.Fprintf(w, "%+.2f dB over bicubic, on %s, with a border of %d pixels left out\n",
			c.Model.PSNR-c.Bicubic.PSNR, c.Convention.Words(), c.Border)
	}
	return w.Flush()
}

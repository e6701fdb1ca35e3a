package app

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kronoscope/data/output"
	"kronoscope/model/superres"
)

// upscaledFolder is what upscale prints for a folder. Its JSON keys are a contract.
type upscaledFolder struct {
	Out         string     `json:"out"`
	Photographs []upscaled `json:"photographs"`
	Failed      []string   `json:"failed"`
}

// upscaleFolder enlarges each photograph in and below in, to the same place below out.
// One that fails costs only itself.
func (f *upscaleFlags) upscaleFolder(cmd *cobra.Command, in, out string) error {
	if err := f.checkFolders(in, out); err != nil {
		return err
	}
	files, err := superres.ListPhotographs(cmd.Context(), in)
	if err != nil {
		return err
	}
	u, method, err := f.upscaler(cmd)
	if err != nil {
		return err
	}
	guardOf(cmd).protect(in, f.run, f.photos)
	result, bar := upscaledFolder{out, []upscaled{}, []string{}}, newProgress(cmd)
	defer bar.close()
	for i, file := range files {
		bar.show("upscaling "+in, int64(i), int64(len(files)))
		one := method
		one.Out = destination(file, in, out, files)
		if err := f.upscaleInFolder(cmd, u, file, &one); cmd.Context().Err() != nil {
			return cmd.Context().Err()
		} else if err != nil {
			result.Failed = append(result.Failed, err.Error())
		} else {
			result.Photographs = append(result.Photographs, one)
		}
	}
	bar.close()
	for _, failure := range result.Failed {
		warn(cmd, "left out %s", failure)
	}
	if *f.json {
		err = printJSON(cmd, result)
	} else {
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %d of %d photographs, by %s trained on %s\n",
			out, len(result.Photographs), len(files), method.title, method.Data)
	}
	if err == nil && len(result.Failed) > 0 {
		return fmt.Errorf("%d of the %d photographs could not be upscaled", len(result.Failed), len(files))
	}
	return err
}

func (f *upscaleFlags) checkFolders(in, out string) error {
	info, err := os.Stat(out)
	below, unrelated := filepath.Rel(resolved(in), resolved(out))
	switch {
	case f.truth != "":
		return misuse("--compare scores one photograph, and %s is a folder", in)
	case err == nil && !info.IsDir(), err != nil && superres.Writes(out):
		return misuse("%s is a folder, so OUT must be a folder too, and %s names a file", in, out)
	case unrelated == nil && filepath.IsLocal(below):
		return misuse("OUT must lie outside %s, or the results would be taken for photographs to upscale", in)
	}
	return nil
}

// destination keeps a photograph's name. A format that is only read gains .png, until no other photograph has that name.
func destination(file, in, out string, files []string) string {
	if !superres.Writes(file) {
		file += ".png"
		for slices.ContainsFunc(files, func(other string) bool { return strings.EqualFold(other, file) }) {
			file += ".png"
		}
	}
	below, _ := filepath.Rel(in, file) // it was found there
	return filepath.Join(out, below)
}

func (f *upscaleFlags) upscaleInFolder(cmd *cobra.Command, u superres.Upscaler, file string, result *upscaled) error {
	small, metadata, err := f.read(file, result.Out)
	if err != nil {
		return err
	}
	if err := guardOf(cmd).Check(result.Out, output.Picture); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if err := os.MkdirAll(filepath.Dir(result.Out), 0o777); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if _, err := f.enlarge(cmd.Context(), u, small, metadata, result, func(string, int64, int64) {}); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	return nil
}

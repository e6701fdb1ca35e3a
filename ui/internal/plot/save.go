package plot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
	"kronoscope/model/words"
	"kronoscope/ui/internal/picture"
)

// A Figure is all that is needed to draw one, for the command line and the window alike.
type Figure struct {
	Kind    Kind
	Input   Input
	Options Options
	// Warn, if set, is told when saving trains the run again and that does not repeat it; see [train.History].
	Warn func(mismatch string)
}

// Extension is a path's ending in lower case, which chooses a figure's format.
func Extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Extensions lists the endings of the files that a kind can be saved as.
func (k Kind) Extensions() []string {
	extensions := []string{".png", ".svg", ".pdf"}
	if k.Table != nil {
		extensions = append(extensions, ".csv")
	}
	if k.Animated || k.Film != nil {
		extensions = append(extensions, ".gif")
	}
	return extensions
}

// Check says why the figure cannot be saved at path, whatever its input.
func (f Figure) Check(path string) error {
	if extensions := f.Kind.Extensions(); !slices.Contains(extensions, Extension(path)) {
		return fmt.Errorf("a figure of %s must end in one of %s, and %s does not", f.Kind.Name, strings.Join(extensions, ", "), path)
	}
	page := f.Options.Look.For(path).Page(f.Kind)
	if Extension(path) == ".gif" {
		return cmp.Or(f.Options.Check(), page.CheckAnimation())
	}
	return cmp.Or(f.Options.Check(), page.Check())
}

// Draw gives the picture with its own title and caption.
func (f Figure) Draw() picture.Titled { return f.Options.Axes.applied(f.Kind.Draw(f.Input, f.Options)) }

// WhyEmpty says why there is nothing to draw, or is "" if there is something.
func (f Figure) WhyEmpty() string {
	why, _ := f.Draw().Picture.(picture.Message)
	return string(why)
}

// Layout gives the picture as it is saved at path, and its page.
func (f Figure) Layout(path string) (picture.Titled, picture.Page) {
	look := f.Options.Look.For(path)
	t := look.ApplyTitles(f.Draw())
	return t, look.Fit(f.Kind, t)
}

// Save writes the figure in the format that path ends in, and replaces the file in one step. Only a GIF uses
// the threads and reports progress, which may be nil.
func (f Figure) Save(ctx context.Context, path string, threads int, progress data.Progress) error {
	if err := f.Check(path); err != nil {
		return err
	}
	extension, look := Extension(path), f.Options.Look.For(path)
	ownFilm := extension == ".gif" && f.Kind.Film != nil && f.Kind.Suits(f.Input.Run.Shape())
	if why := f.WhyEmpty(); why != "" && !ownFilm {
		return errors.New("there is no figure to save. " + why)
	}
	var file bytes.Buffer
	switch extension {
	case ".csv":
		return SaveTable(path, f.Kind.Table(f.Input, f.Options), f.Options.ForExcel)
	case ".gif":
		frames, err := f.film(ctx, threads, progress)
		if err != nil {
			return err
		}
		if err := picture.WriteGIF(&file, frames, look.Page(f.Kind), look.Style()); err != nil {
			return err
		}
	default:
		t, page := f.Layout(path)
		if err := picture.Write(&file, extension[1:], t, page, look.Style()); err != nil {
			return err
		}
	}
	return output.ReplacePicture(path, &file)
}

// film draws a kind's own frames or, if it has none, trains the run again on the input's data and draws that.
func (f Figure) film(ctx context.Context, threads int, progress data.Progress) ([]picture.Picture, error) {
	if f.Kind.Film != nil {
		return f.Kind.Film(ctx, f.Input, progress)
	}
	if f.Input.Data == nil {
		return nil, errors.New("an animation trains the run again, and so needs its data")
	}
	history, err := f.Input.Run.Retrain(ctx, f.Input.Data, train.RetrainOptions{
		Snapshots: animationFrames, Threads: threads, Progress: progress,
	})
	if err != nil {
		return nil, err
	}
	if history.Mismatch != "" && f.Warn != nil {
		f.Warn(history.Mismatch)
	}
	f.Options = f.Options.withFixedUnits(f.Input)
	var frames []picture.Picture
	for _, r := range history.Snapshots {
		f.Input.Run = r
		t := f.Options.Look.ApplyTitles(f.Draw())
		t.Caption = fmt.Sprintf("%s on %s, step %s (epoch %.2f)",
			r.ModelTitle(), r.Data.Name, words.Count(int(r.Step)), r.Epoch())
		frames = append(frames, t)
	}
	return frames, nil
}

// Caption is the figure's own title and caption as sentences, for a document to set.
func (f Figure) Caption() string {
	var sentences []string
	t := f.Draw()
	for line := range strings.Lines(t.Title + "\n" + t.Caption) {
		line = strings.TrimSpace(line)
		if line != "" {
			sentences = append(sentences, strings.TrimSuffix(line, ".")+".")
		}
	}
	return strings.Join(sentences, " ")
}

// FontWarning says which of the figure's characters a file at path cannot show, if any.
func (f Figure) FontWarning(path string) string {
	if extension := Extension(path); extension == ".svg" || extension == ".csv" {
		return ""
	}
	look := f.Options.Look
	lacking := []rune(picture.Measure(look.ApplyTitles(f.Draw()), look.Page(f.Kind), look.Style()).Unprintable())
	if len(lacking) == 0 {
		return ""
	}
	return fmt.Sprintf("the font lacks some characters, such as %s, which only an SVG keeps", string(lacking[:min(len(lacking), 3)]))
}

// SaveTable writes a CSV file. Excel reads one as UTF-8 only if it begins with a
// byte-order mark, which trips scripts up. So the window's exports have it, and no others.
func SaveTable(path string, rows [][]string, forExcel bool) error {
	var file bytes.Buffer
	if forExcel {
		file.WriteRune('\uFEFF')
	}
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	return data.ReplaceFile(path, &file)
}

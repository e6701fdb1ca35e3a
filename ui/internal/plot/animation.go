package plot

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// Overview sets the reconstructions beside the filters.
var Overview = Kind{Name: "overview", Measure: measureUse, NeedsData: true, Animated: true, Aspect: 0.46, Draw: func(s Input, o Options) picture.Titled {
	left, right := Reconstructions.Draw(s, o), Filters.Draw(s, o)
	if s.Parts == nil {
		return left
	}
	if _, empty := right.Picture.(picture.Message); empty {
		return right
	}
	return picture.Titled{Picture: sideBySide(half{left.Title, left.Picture}, half{right.Title, right.Picture})}
}}

// A half of the overview has its title everywhere but in print.
type half struct {
	title   string
	picture picture.Picture
}

func (h half) Draw(c *picture.Canvas, box picture.Rect) {
	if c.Style.Print {
		h.title = ""
	}
	picture.Titled{Title: h.title, Picture: h.picture}.Draw(c, box)
}

// AnimationDPI is the usual resolution of an animation, which is for the screen.
const AnimationDPI = 130

const animationFrames = 40

// A Frames is a run from its first step to its present one.
type Frames []*train.Run

// RecordFrames trains a run again from its record, and keeps snapshots along the way.
// They crowd at the start, where most changes.
func RecordFrames(ctx context.Context, r *train.Run, d *data.Dataset, threads int, progress data.Progress) (Frames, error) {
	if d == nil {
		return nil, errors.New("an animation trains the run again, and so needs its data")
	}
	t, err := train.Replay(d, r, train.Options{Threads: threads, NoCurve: true})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	frames := Frames{t.Snapshot()}
	for i := 1.0; i < animationFrames; i++ {
		epoch := r.Epoch() * math.Pow(i/animationFrames, 2.5)
		if epoch <= frames[len(frames)-1].Epoch() {
			continue
		}
		if err := t.StopAt(epoch); err != nil {
			return nil, err
		}
		frame := t.Train(ctx, nil)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		frames = append(frames, frame)
		if progress != nil {
			progress("training again", frame.Seen, r.Seen)
		}
	}
	return append(frames, r), nil
}

// SaveAnimation writes an animated GIF of the input, whose run the frames end with.
func (k Kind) SaveAnimation(path string, frames Frames, s Input, o Options, page picture.Page, style picture.Style) error {
	var pictures []picture.Picture
	for _, s.Run = range frames {
		t := k.Draw(s, o)
		t.Caption = fmt.Sprintf("%s on %s, step %s (epoch %.2f)", s.Run.Settings.Model.Title(), s.Run.Data.Name, Count(int(s.Run.Step)), s.Run.Epoch())
		pictures = append(pictures, t)
	}
	return SaveGIF(path, pictures, page, style)
}

// SaveFilm writes the GIF of a kind that has a Film.
func (k Kind) SaveFilm(ctx context.Context, path string, s Input, page picture.Page, style picture.Style, progress data.Progress) error {
	if !k.Suits(s.Run.Shape()) {
		return fmt.Errorf("there is no figure to save. %s", k.Draw(s, Options{}).Picture)
	}
	frames, err := k.Film(ctx, s, progress)
	if err != nil {
		return err
	}
	return SaveGIF(path, frames, page, style)
}

// SaveGIF writes pictures as an animation.
func SaveGIF(path string, pictures []picture.Picture, page picture.Page, style picture.Style) error {
	var file bytes.Buffer
	if err := picture.WriteGIF(&file, pictures, page, style); err != nil {
		return err
	}
	return output.ReplacePicture(path, &file)
}

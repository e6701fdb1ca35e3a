package plot

import (
	"context"
	"errors"
	"math"

	"kronoscope/data"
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

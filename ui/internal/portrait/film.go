package portrait

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"

	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// Overview sets the reconstructions beside the filters.
var Overview = Kind{Name: "overview", NeedsData: true, Animated: true, Aspect: 0.46, Draw: func(s Subject, o Options) picture.Titled {
	left, right := Reconstructions.Draw(s, o), Filters.Draw(s, o)
	if s.Parts == nil {
		return left
	}
	left.Caption, right.Caption = "", ""
	return picture.Titled{Picture: picture.Grid{Cols: 2, Pictures: []picture.Picture{left, right}}}
}}

// FilmDPI is the usual resolution of an animation, which is for the screen.
const FilmDPI = 130

const filmFrames = 40

// A Film is a run from its first step to its present one.
type Film []*train.Run

// Shoot trains a run again from its record, and keeps snapshots along the way.
// They crowd at the start, where most changes.
func Shoot(ctx context.Context, r *train.Run, d *data.Dataset, threads int, progress data.Progress) (Film, error) {
	if d == nil {
		return nil, errors.New("an animation trains the run again, and so needs its data")
	}
	t, err := train.Replay(d, r, train.Options{Threads: threads, NoCurve: true})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	film := Film{t.Snapshot()}
	for i := 1.0; i < filmFrames; i++ {
		epoch := r.Epoch() * math.Pow(i/filmFrames, 2.5)
		if epoch <= film[len(film)-1].Epoch() {
			continue
		}
		if err := t.StopAt(epoch); err != nil {
			return nil, err
		}
		frame := t.Train(ctx, nil)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if film = append(film, frame); progress != nil {
			progress("training again", frame.Seen, r.Seen)
		}
	}
	return append(film, r), nil
}

// SaveFilm writes an animated GIF of the subject, whose run the film ends with.
func (k Kind) SaveFilm(path string, film Film, s Subject, o Options, page picture.Page, style picture.Style) error {
	var frames []picture.Picture
	for _, s.Run = range film {
		t := k.Draw(s, o)
		t.Caption = fmt.Sprintf("%s on %s, step %s (epoch %.2f)", s.Run.Settings.Model.Title(), s.Run.Data.Name, Count(int(s.Run.Step)), s.Run.Epoch())
		frames = append(frames, t)
	}
	var file bytes.Buffer
	if err := picture.WriteGIF(&file, frames, page, style); err != nil {
		return err
	}
	return data.ReplaceFile(path, &file)
}

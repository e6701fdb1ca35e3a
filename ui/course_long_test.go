//go:build long

package ui

import (
	"flag"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"

	"kronoscope/model/runtest"
	"kronoscope/ui/internal/lesson"
)

var (
	slides    = flag.String("slides", "", "save a picture of each step of the lessons in this `folder`")
	slideSeed = flag.Uint64("slide-seed", 1, "give the lessons on this seed")
)

// Every step, on a projector of 1280×720: it keeps its promises, its text needs no scrolling, and it has every figure.
func TestLongEveryLessonOnTheStage(t *testing.T) {
	w := openWindow(t, runtest.Bars(t, true), "")
	w.lessons.Hurry, w.lessons.Seed = true, *slideSeed
	w.presenter.toggle()
	w.Resize(fyne.NewSize(1280, 720-menuBarHeight))
	for _, l := range lesson.BuiltIn() {
		t.Run(l.File, func(t *testing.T) {
			w.lessons.Give(l)
			for i, step := range l.Steps {
				w.lessons.Turn(i - w.lessons.Index())
				awaitStep(t, w)
				card := w.lessons
				if card.Note.Visible() || strings.Contains(card.Text.String(), "…") {
					t.Errorf("line %d says %q, and under it %q", step.Line, card.Text, card.Note.Text)
				}
				if over := card.Scroll.Content.MinSize().Height - card.Scroll.Size().Height; over > 12 { // the gap under a paragraph
					t.Errorf("line %d: the text is %g points too long", step.Line, over)
				}
				if *slides != "" {
					saveSlide(t, w, fmt.Sprintf("%s.%d.png", l.File[:3], i+1))
				}
			}
		})
	}
}

// awaitStep draws frames until the step is over, and what it set moving has had a little time.
func awaitStep(t *testing.T, w *window) {
	t.Helper()
	const patience, leastFrames, mostFrames = 5 * time.Minute, 40, 400
	for began, frames := time.Now(), 0; frames < leastFrames || frames < mostFrames && w.session.Jobs.Busy(); {
		time.Sleep(25 * time.Millisecond)
		w.tick(w.kit.Now.Add(100 * time.Millisecond))
		if over, _ := w.lessons.Outcome(); over {
			frames++
		} else if time.Since(began) > patience {
			t.Fatalf("the step never ended; the banner says %q", w.notices.failure.Label.Text)
		}
	}
	w.tick(w.kit.Now.Add(time.Second))
	w.Content().Refresh()
}

func saveSlide(t *testing.T, w *window, name string) {
	t.Helper()
	file, err := os.Create(filepath.Join(*slides, name))
	if err == nil {
		defer file.Close()
		err = png.Encode(file, w.Canvas().Capture())
	}
	if err != nil {
		t.Fatal(err)
	}
}

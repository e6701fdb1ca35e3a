package dialog

import (
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"kronoscope/data"
	"kronoscope/model/words"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// readings shows thumbnails of each plausible way to read some data. A click on one chooses it.
type readings struct {
	content *fyne.Container
	cards   []readingCard
	jobs    *jobs.Queue
	choose  func(setting, value string)
	cancel  context.CancelFunc // of the job that reads them
}

type readingCard struct {
	setting, value string
	thumbnails     *control.View
	button         *control.Button
}

func newReadings(queue *jobs.Queue, choose func(setting, value string)) *readings {
	r := &readings{content: container.NewStack(), jobs: queue, choose: choose, cancel: func() {}}
	r.content.Hide()
	return r
}

func (r *readings) clear() {
	r.cancel()
	r.cards = nil
	r.content.RemoveAll()
	r.content.Hide()
}

// offer shows a card for each choice, as the source reads with it.
func (r *readings) offer(source data.Source, questions []data.AmbiguousError) {
	const mostAcross = 3
	r.clear()
	var objects []fyne.CanvasObject
	for _, question := range questions {
		for _, value := range question.Choices {
			card := r.newCard(question.Setting, value)
			r.cards = append(r.cards, card)
			objects = append(objects, container.NewBorder(nil, card.button, nil, nil, card.thumbnails))
		}
	}
	if objects == nil {
		return
	}
	rows := (len(objects) + mostAcross - 1) / mostAcross
	r.content.Add(container.NewGridWithColumns((len(objects)+rows-1)/rows, objects...))
	r.content.Show()
	r.load(source, r.cards)
}

func (r *readings) newCard(name, value string) readingCard {
	const longest = 28
	setting, _ := data.Lookup(name)
	title := setting.Label
	if runes := []rune(value); len(runes) > longest {
		title = "…" + string(runes[len(runes)-longest:])
	} else if !setting.Switch {
		title = value
	}
	choose := func() { r.choose(name, value) }
	card := readingCard{name, value, control.NewView(), control.NewButton(title, nil, choose)}
	card.thumbnails.SetPicture(picture.Message("Reading…"))
	card.thumbnails.OnTapped = func(picture.Spot, bool) { choose() }
	return card
}

// load reads the cards one after another, so that only one more copy of the data is in memory.
func (r *readings) load(source data.Source, cards []readingCard) {
	if len(cards) == 0 {
		return
	}
	r.cancel = r.jobs.StartJob(func(ctx context.Context) func() {
		shown := thumbnailsWith(ctx, source, cards[0])
		return func() {
			if slices.Contains(r.cards, cards[0]) { // it is still on offer
				cards[0].thumbnails.SetPicture(shown)
				r.load(source, cards[1:])
			}
		}
	})
}

func thumbnailsWith(ctx context.Context, source data.Source, card readingCard) picture.Picture {
	source, err := withSetting(source, card.setting, card.value)
	if err != nil {
		return picture.Message(words.Sentence(err.Error()))
	}
	d, err := data.Open(ctx, source, nil)
	if ambiguous, ok := errors.AsType[*data.AmbiguousError](err); ok {
		return picture.Message("Then “" + settingLabel(ambiguous.Setting) + "” is still to be chosen.")
	}
	if err != nil {
		return picture.Message(words.Sentence(err.Error()))
	}
	return picture.Titled{Picture: plot.Thumbnails(d.All), Caption: describe(d.All)}
}

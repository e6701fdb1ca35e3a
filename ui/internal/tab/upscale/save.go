package upscale

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/superres"
	"kronoscope/model/train"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/plot"
)

// offerSave asks where to save the model's work or, while a rival shows too, first what to save.
func (p *photographPanel) offerSave() {
	menu := fyne.NewMenu("")
	for _, c := range []*rival{p.mixture, p.sparse} {
		if fitted := c.shown(); fitted != nil {
			menu.Items = append(menu.Items,
				fyne.NewMenuItem("The photograph, doubled by "+c.Title+"…", func() { p.askSave(fitted) }),
				fyne.NewMenuItem("The "+c.Noun+"…", func() { c.askSave(fitted) }))
		}
	}
	if menu.Items == nil {
		p.askSave(nil)
		return
	}
	menu.Items = append(menu.Items, fyne.NewMenuItem("The photograph, doubled by the run's model…", func() { p.askSave(nil) }))
	control.ShowMenu(menu, p.saveButton)
}

func (p *photographPanel) askSave(d superres.Fitted) {
	if photograph := p.view.Photograph; photograph != nil {
		name := strings.TrimSuffix(photograph.Name, filepath.Ext(photograph.Name)) + "-doubled"
		r := p.host.Session().Run() // another may have come by the time that a file is chosen
		save := func(path string) { p.save(photograph, path, r, d) }
		p.host.Kit().Files.AskSave("Save the doubled photograph", name, superres.Extensions(), save)
	}
}

// save doubles the photograph with d, or with the run's model if that is nil.
func (p *photographPanel) save(photograph *plot.Photograph, path string, r *train.Run, d superres.Fitted) {
	s := p.host.Session()
	threads := s.Jobs.Threads()
	upscaler := func() (superres.Upscaler, error) {
		if d != nil {
			return d.Upscaler(), nil
		}
		return superres.New(r.Data.Kind, r.Model)
	}
	s.Jobs.StartSave("Doubling "+photograph.Name, func(ctx context.Context, progress data.Progress) (func(), error) {
		err := saveDoubled(ctx, path, photograph, upscaler, threads, progress)
		if err != nil && ctx.Err() != nil {
			return func() { p.host.Report(fmt.Errorf("saving was cancelled, and %s was not written", path)) }, nil
		}
		return func() { p.host.Say("Saved " + path) }, err
	})
}

func saveDoubled(ctx context.Context, path string, photograph *plot.Photograph, upscaler func() (superres.Upscaler, error), threads int,
	progress data.Progress,
) error {
	var guard output.Guard
	guard.Protect(photograph.Path)
	if errors.Is(guard.CheckInput(path), output.ErrInput) {
		return fmt.Errorf("%s is the photograph itself, so save the result under another name", path)
	}
	u, err := upscaler()
	if err != nil {
		return err
	}
	u.Threads = threads
	doubled, err := u.Double(ctx, photograph.Whole, progress)
	if err != nil {
		return err
	}
	progress("writing", 0, 0)
	return superres.Save(ctx, path, doubled, photograph.Metadata.Enlarged(2))
}

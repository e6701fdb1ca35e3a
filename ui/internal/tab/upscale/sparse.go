package upscale

import (
	"context"
	"fmt"
	"path/filepath"

	"kronoscope/data"
	"kronoscope/model/superres"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/host"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/tab"
)

// sparseCoding is the baseline that the panels show beside the model, on request.
type sparseCoding struct {
	host   tab.Host
	toggle *control.Chip
	// options are how it learns; tests make that brief.
	options superres.DictionaryOptions

	wanted     bool
	task       *jobs.Task // the last that was started to get a dictionary
	dictionary *superres.Dictionary
	source     string // the photographs that it was learned from here; "" if it was opened
}

func newSparseCoding(h tab.Host) *sparseCoding {
	c := &sparseCoding{host: h, options: superres.DictionaryOptions{Seed: 1}}
	c.toggle = control.NewToggle("sparse coding", false, c.want)
	return c
}

// shown is the dictionary to compare the model with, or nil.
func (c *sparseCoding) shown() *superres.Dictionary {
	if !c.wanted {
		return nil
	}
	return c.dictionary
}

func (c *sparseCoding) busy() bool { return c.task != nil && c.task == c.host.Jobs().Task() }

func (c *sparseCoding) want(on bool) {
	c.wanted = on
	switch {
	case !on && c.busy():
		c.task.Cancel()
	case on && c.dictionary == nil:
		c.learn()
	}
}

// update lets go of a dictionary once the model learns from other photographs, and
// turns the toggle off if there is nothing to show or to wait for.
func (c *sparseCoding) update() {
	if c.source != "" && c.source != c.host.Session().Run().Data.Source.Data {
		c.dictionary, c.source = nil, ""
	}
	c.wanted = c.wanted && (c.dictionary != nil || c.busy())
	c.toggle.SetOn(c.wanted)
}

func (c *sparseCoding) learn() {
	source, options := c.host.Session().Run().Data.Source.Data, c.options
	options.Threads = c.host.Jobs().Threads()
	c.task = c.host.Jobs().StartTask("Sparse coding", func(ctx context.Context, progress data.Progress) (func(), error) {
		d, err := superres.LearnDictionary(ctx, source, options, progress)
		return func() { c.dictionary, c.source = d, source }, err
	})
}

func (c *sparseCoding) open(path string) {
	c.task = c.host.Jobs().StartTask("Opening "+filepath.Base(path), func(context.Context, data.Progress) (func(), error) {
		d, err := superres.OpenDictionary(path)
		return func() {
			c.dictionary, c.source, c.wanted = d, "", true
			c.host.Say(fmt.Sprintf("Opened a dictionary of %d atoms, learned from %s", d.Atoms(), d.Data()))
		}, err
	})
}

func (c *sparseCoding) askSave(d *superres.Dictionary) {
	c.host.Kit().Files.AskSave("Save the dictionary", "dictionary", []string{".npz"}, func(path string) {
		host.Save(c.host, path, func() error { return d.Save(path) })
	})
}

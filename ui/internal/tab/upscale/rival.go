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

// A rival is a method that has no run, which the panels show on request.
type rival struct {
	superres.Method
	host   tab.Host
	toggle *control.Chip
	// options are how it learns; tests make that brief.
	options superres.Options

	wanted bool
	task   *jobs.Task // the last that was started to get something to show
	fitted superres.Fitted
	source string // the photographs that it was learned from here; "" if it was opened
}

func newRival(h tab.Host, method superres.Method, label string) *rival {
	c := &rival{Method: method, host: h, options: superres.Options{Seed: 1}}
	c.toggle = control.NewToggle(label, false, c.want)
	return c
}

// shown is what to compare the model with, or nil.
func (c *rival) shown() superres.Fitted {
	if !c.wanted {
		return nil
	}
	return c.fitted
}

func (c *rival) busy() bool { return c.task != nil && c.task == c.host.Jobs().Task() }

func (c *rival) want(on bool) {
	c.wanted = on
	switch {
	case !on && c.busy():
		c.task.Cancel()
	case on && c.fitted == nil:
		c.learn()
	}
}

// update lets go of what was learned once the model learns from other photographs, and
// turns the toggle off if there is nothing to show or to wait for.
func (c *rival) update() {
	if c.source != "" && c.source != c.host.Session().Run().Data.Source.Data {
		c.fitted, c.source = nil, ""
	}
	c.wanted = c.wanted && (c.fitted != nil || c.busy())
	c.toggle.SetOn(c.wanted)
}

func (c *rival) learn() {
	source, options := c.host.Session().Run().Data.Source.Data, c.options
	options.Threads = c.host.Jobs().Threads()
	c.task = c.host.Jobs().StartTask("Learning the "+c.Noun, func(ctx context.Context, progress data.Progress) (func(), error) {
		fitted, err := c.Learn(ctx, source, options, progress)
		return func() { c.fitted, c.source = fitted, source }, err
	})
}

func (c *rival) open(path string) {
	c.task = c.host.Jobs().StartTask("Opening "+filepath.Base(path), func(context.Context, data.Progress) (func(), error) {
		fitted, err := c.Open(path)
		return func() {
			c.fitted, c.source, c.wanted = fitted, "", true
			c.host.Say(fmt.Sprintf("Opened a %s that was learned from %s", c.Noun, fitted.Data()))
		}, err
	})
}

func (c *rival) askSave(fitted superres.Fitted) {
	c.host.Kit().Files.AskSave("Save the "+c.Noun, c.Noun, []string{".npz"}, func(path string) {
		host.Save(c.host, path, func() error { return fitted.Save(path) })
	})
}

package session

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/superres"
	"kronoscope/model/train"
)

// A session holds up to two runs: one of super-resolution, and one of any other
// sort. One is current, and the other waits aside, paused. A new run replaces
// the one of its own sort.
type aside struct {
	current // its frame is nil until there has been a run of its sort
	serial  int
	playing bool // when it was set aside
}

// Upscaling reports whether the current run is one of super-resolution.
func (s *Session) Upscaling() bool { return s.upscales() }

func (c current) upscales() bool { return c.frame != nil && superres.Fits(c.frame.Run.Model) }

// swap sets the current run aside, and takes up the other where it was left.
func (s *Session) swap() {
	next, playing := s.aside, false
	if s.live != nil {
		playing = s.live.Latest().Playing
		s.live.Pause()
	}
	s.aside = aside{s.current, s.runs, playing}
	s.current, s.runs, s.shown = next.current, next.serial, nil
}

// Switch makes the run of the other sort current, and returns true. If there
// has been none, it starts to prepare one on the embedded data.
func (s *Session) Switch() bool {
	switch waiting := s.aside; {
	case waiting.frame != nil:
		s.swap()
		s.takeUp(waiting.playing)
		return true
	case s.Upscaling():
		s.Load(data.Source{Data: "mnist"})
	default:
		s.LoadPhotographs("")
	}
	return false
}

// LoadPhotographs starts a run of super-resolution on a folder, or on the
// embedded photographs if path is empty.
func (s *Session) LoadPhotographs(path string) {
	kind := model.MVGRBM
	if s.Upscaling() {
		kind = s.frame.Run.Settings.Model
	}
	s.prepare("Drawing patches", true, func(ctx context.Context, progress data.Progress) (current, error) {
		d, err := superres.Patches(ctx, path, progress)
		if err != nil {
			return current{}, err
		}
		settings, err := train.Resolve(d, train.Choice{Name: "model", Value: string(kind)})
		if err != nil {
			return current{}, err
		}
		next, err := s.begin(d, settings)
		next.caveat = warning(d)
		return next, err
	})
}

// keepAside ends the run that waits, and keeps it.
func (s *Session) keepAside() error {
	if s.aside.frame == nil {
		return nil
	}
	_, err := keep(s.folder, s.aside.stop(), s.aside.stored)
	return err
}

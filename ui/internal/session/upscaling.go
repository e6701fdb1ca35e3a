package session

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/superres"
	"kronoscope/model/train"
)

// A session holds up to two runs: one of super-resolution, and one of any other
// sort. One is current, and the other waits, paused. A new run replaces the one
// of its own sort.
type otherRun struct {
	openRun      // its frame is nil until there has been a run of its sort
	playing bool // when it was last current
}

// swap makes the current run wait, and takes up the other where it was left.
func (s *Session) swap() {
	next, playing := s.other, false
	if s.live != nil {
		playing = s.live.Latest().Playing && s.shown == nil
		s.live.Pause()
	}
	s.other = otherRun{s.openRun, playing}
	s.openRun = next.openRun
}

// Switch makes the run of the other sort current. If there has been none,
// it starts to prepare one on the embedded data.
func (s *Session) Switch() {
	switch waiting := s.other; {
	case waiting.frame != nil:
		s.swap()
		s.takeUp(waiting.playing)
	case s.Upscaling():
		s.Load(data.Source{Data: "mnist"})
	default:
		s.LoadPhotographs("")
	}
}

// LoadPhotographs starts a run of super-resolution on a folder, or on the
// embedded photographs if path is empty.
func (s *Session) LoadPhotographs(path string) {
	preset := "default"
	if s.Upscaling() && s.frame.Run.Data.Kind == data.TurnedSuperResolution {
		preset = "accurate"
	}
	s.LoadPatches(path, preset)
}

// LoadPatches is LoadPhotographs with a preset, which decides the kind of patches too.
func (s *Session) LoadPatches(path, preset string) {
	kind := model.MVGRBM
	if s.Upscaling() {
		kind = s.frame.Run.Settings.Model
	}
	s.prepare("Drawing patches", true, func(ctx context.Context, progress data.Progress) (openRun, error) {
		d, err := superres.Patches(ctx, superres.KindFor(preset), path, progress)
		if err != nil {
			return openRun{}, err
		}
		settings, err := train.Resolve(d, train.Model.To(string(kind)), train.Preset.To(preset))
		if err != nil {
			return openRun{}, err
		}
		next, err := begin(d, settings, s.trainer)
		next.caveat, next.stored.untouched = warning(d), path == ""
		return next, err
	})
}

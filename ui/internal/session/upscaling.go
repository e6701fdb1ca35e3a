package session

import (
	"context"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/superres"
	"kronoscope/model/train"
)

// LoadPhotographs starts a run of super-resolution on a folder, or on the
// embedded photographs if path is empty.
func (s *Session) LoadPhotographs(path string) {
	preset := "default"
	if s.Upscaling() && s.frame.Run.Data.Kind == data.TurnedSuperResolution {
		preset = "accurate"
	}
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
		next, err := begin(train.Origin{}, d, settings, s.trainer)
		next.warning, next.stored.untouched = dataWarning(d), path == ""
		return next, err
	})
}

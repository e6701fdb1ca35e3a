package upscale

import (
	"context"
	"image"

	"kronoscope/model/superres"
	"kronoscope/ui/internal/jobs"
	"kronoscope/ui/internal/picture"
	"kronoscope/ui/internal/plot"
)

// A standIn takes the place of one of the preview's three versions while a rival is shown.
type standIn struct {
	draw    func(ctx context.Context, key standInKey, threads int) (picture.Version, error)
	version jobs.Measurement[standInKey, picture.Version]
	shown   standInKey // zero if the preview's own version shows
}

// standInKey leaves out the run, so the work is not done again as the model learns.
type standInKey struct {
	plot.View
	region image.Rectangle
	fitted superres.Fitted
}

func doubledAs(label string) standIn {
	return standIn{draw: func(ctx context.Context, key standInKey, threads int) (picture.Version, error) {
		doubled, err := key.Double(ctx, key.region, key.fitted.Upscaler(), threads)
		return key.Version(label, doubled), err
	}}
}

func colouredByExpert() standIn {
	return standIn{draw: func(_ context.Context, key standInKey, _ int) (picture.Version, error) {
		return key.ByExpert(key.region, key.fitted.(*superres.Mixture)), nil
	}}
}

// follow steps in once there is a result that suits the preview, and reports whether the picture has changed.
func (s *standIn) follow(p *photographPanel, key standInKey) bool {
	if key.fitted != nil {
		s.version.Follow(p.host.Jobs(), key, func(ctx context.Context, threads int) (picture.Version, error) {
			return s.draw(ctx, key, threads)
		})
	}
	before := s.shown
	s.shown = s.version.Of
	if key.fitted == nil || s.shown.fitted != key.fitted || p.shown == nil || s.shown.View != p.shown.View {
		s.shown = standInKey{}
	}
	return s.shown != before
}

func (s *standIn) replace(own *picture.Version, v plot.View) {
	if s.shown.fitted != nil && s.shown == s.version.Of && s.shown.View == v {
		*own = s.version.Value
	}
}

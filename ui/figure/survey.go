package figure

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kronoscope/model/explore"
	"kronoscope/ui/internal/library"
	"kronoscope/ui/internal/plot"
	"kronoscope/ui/internal/plot/compare"
)

// SurveyKinds lists the kinds of figure of a sweep, or of any folder of runs. The first is the usual one.
func SurveyKinds() []string { return compare.ViewNames() }

// SetForSurvey is [Figure.Set] for one of the [SurveyKinds], which take only the options that every kind does.
func (f *Figure) SetForSurvey(flag, value string) error {
	option, err := plot.LookupOption(flag)
	if err != nil {
		return err
	}
	if !option.Changes("") {
		return fmt.Errorf("--%s has no effect on the figure of a folder", flag)
	}
	return option.Set(&f.options, value)
}

// CheckSurvey says why the figure of a folder cannot be saved at path, whatever its runs.
func (f *Figure) CheckSurvey(path string) error {
	if !slices.Contains(SurveyKinds(), f.Kind) {
		return fmt.Errorf("the figure of a folder must be one of %s, not %q", strings.Join(SurveyKinds(), ", "), f.Kind)
	}
	return f.surveyFigure(compare.Scene{}).Check(path)
}

func (f *Figure) surveyFigure(scene compare.Scene) plot.Figure {
	return plot.Figure{Kind: compare.Views[slices.Index(SurveyKinds(), f.Kind)].Kind(scene), Options: f.options}
}

// SaveSurvey is [Figure.Save] for the runs of a folder.
func (f *Figure) SaveSurvey(ctx context.Context, path, dir string) (Notes, error) {
	if err := f.CheckSurvey(path); err != nil {
		return Notes{}, err
	}
	var scene compare.Scene
	var unread []string
	if explore.IsFolder(dir) {
		folder, err := explore.OpenFolder(dir)
		if err != nil {
			return Notes{}, err
		}
		scene.Survey, scene.Grid.Folder, unread = folder.Survey(), folder, folder.Warnings
		if f.Kind == "map" {
			scene.Grid.Filters = compare.Thumbnails{}.For(ctx, folder)
		}
	} else {
		entries, err := library.List(dir, nil)
		if err != nil {
			return Notes{}, err
		}
		if len(entries) == 0 {
			return Notes{}, fmt.Errorf("%s holds no sweep and no run files", dir)
		}
		var rows []compare.Row
		for _, e := range entries {
			if rows = append(rows, compare.Row{Entry: e}); e.Err != nil {
				unread = append(unread, e.Err.Error())
			}
		}
		scene.Survey = compare.SurveyOf(rows, "")
	}
	figure := f.surveyFigure(scene)
	if err := figure.Save(ctx, path, f.Threads, f.Progress); err != nil {
		return Notes{}, err
	}
	return f.notesOn(figure, path, strings.Join(unread, "; ")), nil
}

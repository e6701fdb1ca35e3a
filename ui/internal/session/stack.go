package session

import (
	"errors"
	"fmt"
	"slices"

	"kronoscope/data"
	"kronoscope/model/train"
)

// AddLayer begins a new run on the hidden units of the run on show, as it now stands. That run is kept
// first, so that the new one can name its file.
func (s *Session) AddLayer(choices ...train.Choice) error {
	if s.data == nil {
		return ErrNoData
	}
	if _, err := s.Run().AsBase(); err != nil {
		return err
	}
	s.Pause()
	d, serial, base, latest, was := s.data, s.serial, s.shown, s.Latest(), s.stored
	rewound := base != nil || s.ahead != nil
	if was.untouched = false; rewound {
		base, was = s.Run(), stored{}
	}
	var path string
	s.Jobs.Write(func() (err error) {
		if !rewound {
			base = latest()
		}
		path, err = keep(s.folder, base, was)
		return err
	}, func(unkept error) {
		if serial != s.serial {
			return
		}
		if path != "" && !rewound {
			s.stored = storedAs(path, base)
		}
		origin, err := base.AsBase()
		if err == nil {
			err = s.StartFrom(origin.Named(path), d, choices...)
		}
		if err = errors.Join(err, unkept); err != nil {
			s.Jobs.Report(err)
		}
	})
	return nil
}

// OpenBelow opens the run that the one on show stands on.
func (s *Session) OpenBelow() error {
	switch below := s.Run().Data.Below; {
	case below == nil:
		return errors.New("this run learns from the pixels, so there is no run below it")
	case below[len(below)-1].Path == "":
		return errors.New("the run below this one was never saved")
	default:
		s.Open(below[len(below)-1].Path)
		return nil
	}
}

// beginAgain starts a run from its first weights once more, with the settings as they stand. Those that have
// remade the model since are changed at step 0, as the weights fit only the first ones.
func beginAgain(r *train.Run, d *data.Dataset, settings train.Settings, options train.Options) (openRun, error) {
	first, remaking := settings, slices.DeleteFunc(train.Table(), func(s train.Setting) bool { return !s.Remakes })
	for _, setting := range remaking {
		_ = setting.Set(&first, setting.Get(r.Start)) // a valid value is read back exactly
	}
	t, err := train.NewFrom(r.Origin(), d, first, options)
	if err != nil {
		return openRun{}, err
	}
	for _, setting := range remaking {
		if err := t.Set(setting.Name, setting.Get(settings)); err != nil {
			t.Close()
			return openRun{}, fmt.Errorf("cannot start again from the first weights: %w", err)
		}
	}
	return running(t, d), nil
}

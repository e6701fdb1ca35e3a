package session

import (
	"errors"
	"strings"
	"testing"

	"kronoscope/data"
	"kronoscope/model"
	"kronoscope/model/runtest"
	"kronoscope/model/train"
)

func frames(t *testing.T) data.Source {
	t.Helper()
	folder := t.TempDir()
	runtest.Frames(t, folder, 3, 10, 1)
	return data.Source{Data: folder}
}

func choose(kind model.Kind) train.Choice { return train.Choice{Name: "model", Value: string(kind)} }

// No run arrives before a tick, so each of these choices is made during a load.
func TestChoicesMadeDuringALoadAllHold(t *testing.T) {
	other, seed := frames(t), train.Choice{Name: "seed", Value: "7"}
	for name, act := range map[string]func(*Session) error{
		"data, then model": func(s *Session) error {
			s.Load(other)
			return errors.Join(s.Restart(choose(model.RBM)), s.Set(seed))
		},
		"model, then data": func(s *Session) error {
			err := s.Restart(choose(model.RBM))
			s.Load(other)
			return errors.Join(err, s.Set(seed))
		},
		"data, model, other data": func(s *Session) error {
			s.Load(frames(t))
			err := s.Restart(choose(model.RBM))
			s.Load(other)
			return errors.Join(err, s.Set(seed))
		},
	} {
		s, reports := trained(t, "")
		err := act(s)
		settle(s)
		if r := s.Run(); r.Data.Source.Data != other.Data || r.Settings.Model != model.RBM || r.Settings.Seed != 7 {
			t.Errorf("%s: got %s on %s from seed %d", name, r.Settings.Model, r.Data.Name, r.Settings.Seed)
		}
		if err != nil || len(*reports) > 0 {
			t.Errorf("%s: %v, %v", name, err, *reports)
		}
	}
}

func TestAModelThatDoesNotSuitTheComingDataIsRefusedAlone(t *testing.T) {
	s, reports := trained(t, "")
	unlabelled := runtest.Bars(t, false)
	if err := errors.Join(s.Start(unlabelled), s.Restart(choose(model.ClassMVRBM))); err != nil {
		t.Fatal(err)
	}
	settle(s)
	if s.Data() != unlabelled || len(*reports) != 1 || !strings.Contains((*reports)[0].Error(), "labels") {
		t.Errorf("the data is the new one: %v; reported %v", s.Data() == unlabelled, *reports)
	}
}

func TestAfterACancelledLoadAChoiceGoesToTheCurrentData(t *testing.T) {
	s, _ := trained(t, "")
	before := s.Data()
	s.Load(frames(t))
	s.Stay()
	if err := s.Restart(choose(model.RBM)); err != nil {
		t.Fatal(err)
	}
	settle(s)
	if r := s.Run(); s.Data() != before || r.Settings.Model != model.RBM {
		t.Errorf("got %s on %s", r.Settings.Model, r.Data.Name)
	}
}

func TestTheSubjectFollowsTheRunBetweenTicks(t *testing.T) {
	s, _ := trained(t, "")
	grey, colour := runtest.Bars(t, true), runtest.ColourBars(t)
	for _, change := range []struct {
		name string
		make func() error
	}{
		{"adopting", func() error { return s.Adopt(runtest.Untrained(t, colour), colour, "") }},
		{"a lesson", func() error { return s.PlayLesson(runtest.Untrained(t, grey), grey, 0, 0) }},
		{"its end", func() error { s.EndLesson(); return nil }},
		{"a run without data", func() error { return s.Adopt(s.Run(), nil, "") }},
	} {
		settle(s)
		if err := change.make(); err != nil {
			t.Fatal(err)
		}
		got := s.Subject()
		if got.Run != s.Run() || got.Parts != s.parts || got.Score != nil {
			t.Errorf("after %s the subject has parts of the run before", change.name)
		}
	}
}

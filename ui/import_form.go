package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
)

// A sourceField is a part of a data source that can be typed. Left empty, it is
// worked out from the data.
type sourceField struct {
	name, label, hint string
	get               func(*data.Source) string
	set               func(*data.Source, string) error
}

func sizeField(name, label, hint string, size func(*data.Source) *data.Size) sourceField {
	return sourceField{
		name, label, hint,
		func(s *data.Source) string { return size(s).String() },
		func(s *data.Source, text string) error { return size(s).UnmarshalText([]byte(text)) },
	}
}

func textField(name, label, hint string, text func(*data.Source) *string) sourceField {
	return sourceField{
		name, label, hint,
		func(s *data.Source) string { return *text(s) },
		func(s *data.Source, typed string) error { *text(s) = typed; return nil },
	}
}

// splitField is one of the ways to split, which exclude each other.
func splitField[T int | float64](name, label, hint string, amount func(*data.Source) *T) sourceField {
	get := func(s *data.Source) string {
		if *amount(s) == 0 {
			return ""
		}
		return fmt.Sprint(*amount(s))
	}
	return sourceField{name, label, hint, get, func(s *data.Source, text string) error {
		if text == "" {
			*amount(s) = 0
			return nil
		}
		v, err := strconv.ParseFloat(text, 64)
		if err != nil || !(v > 0) || float64(T(v)) != v {
			return fmt.Errorf("%s takes a number (%s), not %q", strings.ToLower(label), hint, text)
		}
		s.TestShare, s.TrainPerClass, s.TrainPerGroup = 0, 0, 0
		*amount(s) = T(v)
		return nil
	}}
}

var sourceFields = []sourceField{
	sizeField("shape", "Shape if flat", "rows×columns", func(s *data.Source) *data.Size { return &s.Shape }),
	sizeField("size", "Resize to", "rows×columns", func(s *data.Source) *data.Size { return &s.Size }),
	textField("labels", "Labels", "first, last, none…", func(s *data.Source) *string { return &s.Labels }),
	textField("variable", "Variable", "in MAT or npz", func(s *data.Source) *string { return &s.Variable }),
	textField("range", "Black..white", "such as 0..16", func(s *data.Source) *string { return &s.Range }),
	splitField("test-share", "Test share", "such as 0.2", func(s *data.Source) *float64 { return &s.TestShare }),
	splitField("train-per-class", "Train per class", "such as 5", func(s *data.Source) *int { return &s.TrainPerClass }),
	splitField("train-per-group", "Train per group", "such as 21", func(s *data.Source) *int { return &s.TrainPerGroup }),
	textField("test", "Test images", "a file or folder", func(s *data.Source) *string { return &s.Test }),
}

// sourceForm edits a data source.
type sourceForm struct {
	content   fyne.CanvasObject
	source    *data.Source
	fields    []*control.Field
	transpose *widget.Check
	changed   func()
	refused   func(error)
}

func newSourceForm(source *data.Source, changed func(), refused func(error)) *sourceForm {
	f := &sourceForm{source: source, changed: changed, refused: refused}
	f.transpose = widget.NewCheck("Swap rows and columns", nil)
	f.transpose.Checked = source.Transpose
	f.transpose.OnChanged = func(on bool) {
		source.Transpose = on
		changed()
	}
	rows := newRows()
	for _, field := range sourceFields {
		entry := control.NewField(func(text string) { f.enter(field.name, text) })
		entry.PlaceHolder = field.hint
		f.fields = append(f.fields, entry)
		rows.add(field.label, entry)
	}
	f.content = column(6, control.NewCaption("What you leave empty is worked out."), f.transpose, rows.Container)
	return f
}

func findField(name string) sourceField {
	return sourceFields[max(slices.IndexFunc(sourceFields, func(f sourceField) bool { return f.name == name }), 0)]
}

// enter gives a field a value, as typing it does.
func (f *sourceForm) enter(name, text string) {
	next := *f.source
	if err := findField(name).set(&next, strings.TrimSpace(text)); err != nil {
		f.refused(err)
		return
	}
	*f.source = next
	f.changed()
}

func (f *sourceForm) display() {
	for i, field := range sourceFields {
		f.fields[i].Display(field.get(f.source))
	}
}

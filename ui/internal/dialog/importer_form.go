package dialog

import (
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
)

// sourceForm edits a data source. It has a control for each data setting with a label.
type sourceForm struct {
	content fyne.CanvasObject
	source  *data.Source
	fields  map[string]*control.Field // by the setting's name
	checks  map[string]*widget.Check
	changed func()
	refused func(error)
}

func newSourceForm(source *data.Source, changed func(), refused func(error)) *sourceForm {
	f := &sourceForm{
		source: source, fields: map[string]*control.Field{}, checks: map[string]*widget.Check{}, changed: changed, refused: refused,
	}
	settings := slices.DeleteFunc(data.Table(), func(s data.Setting) bool { return s.Label == "" })
	slices.SortStableFunc(settings, func(a, b data.Setting) int { return a.Order - b.Order })
	parts := []fyne.CanvasObject{control.NewCaption("What you leave empty is worked out.")}
	rows := control.NewRows()
	for _, setting := range settings {
		if setting.Switch {
			parts = append(parts, f.newCheck(setting))
			continue
		}
		field := control.NewField(func(text string) { f.enter(setting.Name, text) })
		field.PlaceHolder = setting.Hint
		f.fields[setting.Name] = field
		rows.Append(setting.Label, field)
	}
	f.content = control.Column(6, append(parts, rows.Container)...)
	return f
}

func (f *sourceForm) newCheck(setting data.Setting) *widget.Check {
	check := widget.NewCheck(setting.Label, func(on bool) { f.enter(setting.Name, strconv.FormatBool(on)) })
	f.checks[setting.Name] = check
	return check
}

// settingLabel returns what the form calls a data setting.
func settingLabel(name string) string {
	setting, _ := data.Lookup(name)
	return setting.Label
}

// enter gives a setting a value, as typing it does.
func (f *sourceForm) enter(name, text string) {
	next, err := withSetting(*f.source, name, strings.TrimSpace(text))
	if err != nil {
		f.refused(err)
		return
	}
	*f.source = next
	f.changed()
}

// withSetting returns the source with one setting changed. A way to split takes the place of any other.
func withSetting(source data.Source, name, text string) (data.Source, error) {
	setting, err := data.Lookup(name)
	if err != nil {
		return source, err
	}
	if setting.Stage == data.Splitting && text != "" {
		source = source.With(data.Splitting, data.Source{})
	}
	err = setting.Set(&source, text)
	return source, err
}

func (f *sourceForm) display() {
	for _, setting := range data.Table() {
		if field, ok := f.fields[setting.Name]; ok {
			field.Display(setting.Get(*f.source))
		}
		if check, ok := f.checks[setting.Name]; ok {
			check.Checked = setting.Get(*f.source) != "" // SetChecked would enter it again
			check.Refresh()
		}
	}
}

package control

import (
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// A FolderField is the part of a dialog where a folder is typed or browsed for.
type FolderField struct {
	Content *fyne.Container
	Entry   *widget.Entry

	files  *Files
	browse *widget.Button
}

// NewFolderField makes a field that holds path. Escape in it calls cancel.
func (f *Files) NewFolderField(path string, cancel func()) *FolderField {
	entry := newDialogEntry(path, cancel)
	browse := widget.NewButtonWithIcon("", theme.FolderOpenIcon(), func() { f.AskFolder(entry.SetText) })
	return &FolderField{container.NewBorder(nil, nil, nil, browse, entry), &entry.Entry, f, browse}
}

// Path is the folder in full, or "" if the field is blank.
func (f *FolderField) Path() string {
	path := expandHome(strings.TrimSpace(f.Entry.Text))
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(f.files.Folder, path)
}

// SetEnabled says whether the folder can be changed.
func (f *FolderField) SetEnabled(enabled bool) {
	SetEnabled(f.Entry, enabled)
	SetEnabled(f.browse, enabled)
}

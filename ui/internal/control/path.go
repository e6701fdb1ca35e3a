package control

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"kronoscope/data"
	"kronoscope/data/output"
)

// Files asks for paths. Saving starts in the folder last saved to, and opening in the one last opened from.
type Files struct {
	*Dialogs
	Folder string // the one last saved to
	// Protect, if set, tells a guard of the data that the window's work depends on.
	Protect func(*output.Guard)
	// OnSave, if set, is told each folder that is saved to.
	OnSave func(folder string)

	opened string
}

// Guard returns one that protects the window's data, and these inputs as well.
func (f *Files) Guard(inputs ...data.Source) *output.Guard {
	guard := new(output.Guard)
	if f.Protect != nil {
		f.Protect(guard)
	}
	for _, source := range inputs {
		guard.ProtectSource(source)
	}
	return guard
}

// AskSave asks where to write a file, and for permission to replace one that is
// there. A name that ends in none of the extensions gets the first. It touches
// no file, whereas Fyne's own dialog empties the one that is chosen.
// It never replaces the window's data, or a file of the inputs.
func (f *Files) AskSave(title, name string, extensions []string, chosen func(path string), inputs ...data.Source) {
	nameEntry, folderEntry := f.newEntry(data.SafeName(name)+extensions[0]), f.newEntry(f.Folder)
	nameEntry.Validator = func(s string) error {
		if strings.TrimSpace(s) == "" {
			return errors.New("the file needs a name")
		}
		return nil
	}
	browse := widget.NewButtonWithIcon("", theme.FolderOpenIcon(), func() { f.AskFolder(folderEntry.SetText) })
	nameItem := widget.NewFormItem("Name", nameEntry)
	if extensions[0] != "" {
		nameItem.HintText = "Ending in " + strings.Join(extensions, ", ")
	}
	items := []*widget.FormItem{nameItem, widget.NewFormItem("Folder", container.NewBorder(nil, nil, nil, browse, folderEntry))}
	f.askForm(title, items, func() {
		path := savePath(folderEntry.Text, nameEntry.Text, extensions)
		f.confirmReplace(path, f.Guard(inputs...), func() {
			f.Folder = filepath.Dir(path)
			if f.OnSave != nil {
				f.OnSave(f.Folder)
			}
			chosen(path)
		})
	}, nameEntry, folderEntry)
}

func savePath(folder, name string, extensions []string) string {
	path := expandHome(strings.TrimSpace(name))
	if !filepath.IsAbs(path) {
		path = filepath.Join(expandHome(folder), path)
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		path += extensions[0]
	}
	return path
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return home + path[1:]
	}
	return path
}

// confirmReplace is the window's --force. A folder's own files are for whoever writes into it to check.
func (f *Files) confirmReplace(path string, guard *output.Guard, proceed func()) {
	info, err := os.Stat(path)
	if err != nil {
		proceed()
		return
	}
	name, folder := filepath.Base(path), filepath.Dir(path)
	switch {
	case info.IsDir():
		f.Confirm("Save into the folder?", fmt.Sprintf("%s is already in %s.", name, folder), "Save", proceed)
	case errors.Is(guard.CheckInput(path), output.ErrInput):
		f.show(dialog.NewInformation("Choose another name", name+" is part of the data, and is not replaced.", f.Window))
	default:
		kind := cmp.Or(string(output.KindOf(path)), "not known as a file of Kronoscope's")
		f.Confirm("Replace the file?", fmt.Sprintf("%s is already in %s.\nIt is %s.", name, folder, kind), "Replace", proceed)
	}
}

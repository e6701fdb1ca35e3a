package control

import (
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
)

// Files asks for paths, and starts each time in the folder last used.
type Files struct {
	*Dialogs
	Folder string
	// IsInput, if set, tells a file that must not be replaced, since the work depends on it.
	IsInput func(path string) bool
}

// AskSave asks where to write a file, and for leave to replace one that is
// there. A name that ends in none of the extensions gets the first. It touches
// no file, whereas Fyne's own dialog empties the one that is chosen.
func (f *Files) AskSave(title, name string, extensions []string, chosen func(path string)) {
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
		f.confirmReplace(path, func() {
			f.Folder = filepath.Dir(path)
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

func (f *Files) confirmReplace(path string, proceed func()) {
	if _, err := os.Stat(path); err != nil {
		proceed()
		return
	}
	if f.IsInput != nil && f.IsInput(path) {
		f.show(dialog.NewInformation("Choose another name", filepath.Base(path)+" is part of the run's data, and is not replaced.", f.Window))
		return
	}
	f.Confirm("Replace the file?", fmt.Sprintf("%s is already in %s.", filepath.Base(path), filepath.Dir(path)), "Replace", proceed)
}

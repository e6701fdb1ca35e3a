package control

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// AskOpen asks for a file, to be browsed for or typed. It lists those with one of
// the extensions, or all if none is given.
func (f *Files) AskOpen(chosen func(path string), extensions ...string) {
	f.askFile(oneFile, chosen, extensions)
}

// AskFiles is [Files.AskOpen], where what is typed may also be a folder, or a pattern for several files.
func (f *Files) AskFiles(chosen func(paths ...string), extensions ...string) {
	f.askFile(anyPaths, func(pattern string) { chosen(matches(pattern)...) }, extensions)
}

// A wantedPath is what may be typed in a dialog.
type wantedPath int

const (
	oneFile wantedPath = iota
	oneFolder
	anyPaths
)

// matches gives the path itself if there is such a file, since a name may have brackets, and otherwise those that it is a pattern for.
func matches(pattern string) []string {
	if _, err := os.Stat(pattern); err == nil {
		return []string{pattern}
	}
	paths, _ := filepath.Glob(pattern) // a malformed pattern matches nothing
	return paths
}

func (f *Files) askFile(wanted wantedPath, chosen func(path string), extensions []string) {
	open := func(path string) {
		f.opened = filepath.Dir(path)
		chosen(path)
	}
	d := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			f.show(dialog.NewError(err, f.Window))
		} else if file != nil {
			file.Close()
			open(file.URI().Path())
		}
	}, f.Window)
	if len(extensions) > 0 {
		d.SetFilter(storage.NewExtensionFileFilter(extensions))
	}
	f.browse(d, wanted, open)
}

// AskFolder asks for a folder, to be browsed for or typed.
func (f *Files) AskFolder(chosen func(path string)) {
	f.browse(dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		if err != nil {
			f.show(dialog.NewError(err, f.Window))
		} else if folder != nil {
			chosen(folder.Path())
		}
	}, f.Window), oneFolder, chosen)
}

func (f *Files) browsed() string { return cmp.Or(f.opened, f.Folder) }

// browse shows Fyne's dialog, with a row above it in which to type a path.
func (f *Files) browse(d *dialog.FileDialog, wanted wantedPath, typed func(path string)) {
	showFolder(d, f.browsed())
	overlays := f.Window.Canvas().Overlays()
	below := overlays.Top()
	f.show(d)
	popUp, ok := overlays.Top().(*widget.PopUp)
	if !ok || popUp == below { // the system has shown a dialog of its own
		return
	}
	if content, ok := popUp.Content.(*fyne.Container); ok {
		row, entry := f.newPathRow(d, wanted, typed)
		content.Objects = []fyne.CanvasObject{container.New(content.Layout, content.Objects...), row}
		content.Layout = layout.NewBorderLayout(row, nil, nil, nil)
		content.Refresh()
		f.Window.Canvas().Focus(entry)
	}
	size := f.Window.Canvas().Size()
	d.Resize(fyne.NewSize(size.Width*0.7, size.Height*0.85))
}

func showFolder(d *dialog.FileDialog, path string) {
	if folder, err := storage.ListerForURI(storage.NewFileURI(path)); err == nil {
		d.SetLocation(folder)
	}
}

func (f *Files) newPathRow(d *dialog.FileDialog, wanted wantedPath, typed func(path string)) (fyne.CanvasObject, *DialogEntry) {
	entry, complaint := f.newEntry(""), NewCaption("")
	entry.PlaceHolder = "Type or paste a path and press Enter, or browse below"
	if wanted == anyPaths {
		entry.PlaceHolder = "Type a file, a folder, or a pattern such as lr*.npz, and press Enter; or browse below"
	}
	complaint.Colour, complaint.Ems = theme.ColorNameError, 8
	entry.OnChanged = func(text string) {
		complaint.Set("")
		showFolder(d, typedPath(f.browsed(), text))
	}
	entry.OnSubmitted = func(text string) {
		path := typedPath(f.browsed(), text)
		if err := checkPath(path, wanted); err != nil {
			complaint.Set(err.Error())
			return
		}
		f.Cancel()
		typed(path)
	}
	submit := NewButton("Open this path", nil, func() { entry.OnSubmitted(entry.Text) })
	return Column(2, container.NewBorder(nil, nil, nil, submit, entry), complaint), entry
}

// typedPath reads a path as people type it or file managers copy it: from the
// home folder or from the given one, in quotes, or as a file: address.
func typedPath(folder, text string) string {
	path := strings.Trim(strings.TrimSpace(text), `"'`)
	if address, err := url.Parse(path); err == nil && address.Scheme == "file" {
		path = pathOf(address, runtime.GOOS)
	}
	path = expandHome(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(folder, path)
}

// pathOf returns the path that a file: address stands for on a system. On Windows that begins with a drive or a server.
func pathOf(address *url.URL, system string) string {
	path := cmp.Or(address.Path, address.Opaque)
	switch host := address.Host; {
	case system != "windows":
	case strings.HasSuffix(host, ":"): // file://C:/x
		return host + path
	case host != "" && host != "localhost":
		return "//" + host + path
	case len(path) > 2 && path[0] == '/' && path[2] == ':':
		return path[1:]
	}
	return path
}

func checkPath(path string, wanted wantedPath) error {
	info, err := os.Stat(path)
	switch {
	case wanted == anyPaths && matches(path) != nil:
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no %s in %s", filepath.Base(path), filepath.Dir(path))
	case err != nil:
		return err
	case wanted == oneFolder && !info.IsDir():
		return fmt.Errorf("%s is a file, and a folder is needed", filepath.Base(path))
	case wanted == oneFile && info.IsDir():
		return fmt.Errorf("%s is a folder: choose one of its files below", filepath.Base(path))
	}
	return nil
}

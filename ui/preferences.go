package ui

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"kronoscope/data"
	"kronoscope/ui/internal/control"
	"kronoscope/ui/internal/dialog"
)

// preferences are what the window remembers. A later format may add keys, and
// never changes one; testdata holds a file of each format.
type preferences struct {
	Format  int    `json:"format"`
	Theme   string `json:"theme,omitzero"` // "" follows the system
	Width   int    `json:"width"`
	Height  int    `json:"height"`
	LastRun string `json:"last_run,omitzero"`
	// Cut says that LastRun was kept from a window that did not close in order, and Report is
	// the report of a fault. The next window tells the user, and clears both.
	Cut    bool   `json:"cut,omitzero"`
	Report string `json:"report,omitzero"`
	// Recent holds data and run files, the latest first.
	Recent []data.Source `json:"recent,omitempty"`

	Reproduce dialog.ReproducePreferences `json:"reproduce,omitzero"`
	Export    dialog.ExportPreferences    `json:"export,omitzero"`

	firstStart bool // there was no file
}

const (
	preferencesFormat = 1
	preferencesFile   = "preferences.json"

	themeLight = "light"
	themeDark  = "dark"
)

// userFolder is where runs and preferences are kept.
func userFolder() (string, error) {
	base := os.Getenv("XDG_DATA_HOME")
	var err error
	switch {
	case filepath.IsAbs(base):
	case runtime.GOOS == "windows" || runtime.GOOS == "darwin":
		base, err = os.UserConfigDir()
	default:
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "share")
	}
	if err != nil {
		return "", err
	}
	return filepath.Join(base, "kronoscope"), nil
}

// loadPreferences falls back on the defaults: a damaged file is not worth an error.
func loadPreferences(folder string) preferences {
	usual := preferences{Format: preferencesFormat, Width: 1280, Height: 720, firstStart: true}
	if folder == "" {
		return usual
	}
	p := usual
	text, err := os.ReadFile(filepath.Join(folder, preferencesFile))
	if err != nil || json.Unmarshal(text, &p) != nil {
		return usual
	}
	p.Format, p.firstStart = preferencesFormat, false
	p.Width, p.Height = min(max(p.Width, leastWidth), mostSide), min(max(p.Height, leastHeight), mostSide)
	return p
}

func (p preferences) save(folder string) error {
	if folder == "" {
		return nil
	}
	var text bytes.Buffer
	if err := json.NewEncoder(&text).Encode(p); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return data.ReplaceFile(filepath.Join(folder, preferencesFile), &text)
}

func (w *window) applyTheme(name string) {
	look := control.CurrentTheme()
	look.Dark = name == themeDark || name != themeLight && w.app.Settings().ThemeVariant() == theme.VariantDark
	setTheme(w.app, w.Window, look)
}

// setTheme changes the look of a window, which may be nil. Fyne would refresh each widget once for every
// container above it, which can take a second. So the content steps aside, and is then refreshed once.
func setTheme(app fyne.App, window fyne.Window, look control.Theme) {
	if window != nil {
		if root, ok := window.Content().(*fyne.Container); ok {
			content := root.Objects
			root.Objects = nil
			defer func() {
				root.Objects = content
				root.Refresh()
			}()
		}
	}
	app.Settings().SetTheme(look)
}

func (w *window) switchTheme() {
	w.prefs.Theme = themeDark
	if control.Style().Dark {
		w.prefs.Theme = themeLight
	}
	w.applyTheme(w.prefs.Theme)
}

package control

import (
	"image/color"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

func openKit(t *testing.T) *Kit {
	t.Helper()
	window := test.NewTempApp(t).NewWindow("")
	fyne.CurrentApp().Settings().SetTheme(Theme{})
	window.Resize(fyne.NewSize(900, 600))
	return NewKit(window)
}

func TestAPathCanBeTypedOrPasted(t *testing.T) {
	k, folder := openKit(t), t.TempDir()
	file := filepath.Join(folder, "my run.npz")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(file)}
	askFiles := func(chosen func(string)) {
		k.Files.AskFiles(func(paths ...string) { chosen(strings.Join(paths, "+")) })
	}
	if err := os.WriteFile(file+"[2].npz", nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		ask         func(func(string))
		typed, want string
	}{
		{nil, file, file},
		{nil, ` "` + file + `" `, file},
		{nil, address.String(), file},
		{nil, "my run.npz", file},
		{nil, "absent.npz", ""},
		{nil, folder, ""},
		{k.Files.AskFolder, folder + "/", folder},
		{k.Files.AskFolder, file, ""},
		{askFiles, "my*.npz", file + "+" + file + "[2].npz"},
		{askFiles, file + "[2].npz", file + "[2].npz"},
		{askFiles, folder, folder},
		{askFiles, "their*.npz", ""},
	} {
		k.Files.Folder = folder
		var got string
		if c.ask == nil {
			c.ask = func(chosen func(string)) { k.Files.AskOpen(chosen) }
		}
		c.ask(func(path string) { got = path })
		entry := k.Window.Canvas().Focused().(*DialogEntry)
		entry.SetText(c.typed)
		entry.TypedKey(&fyne.KeyEvent{Name: fyne.KeyReturn})
		if got != c.want || k.Covered() != (c.want == "") {
			t.Errorf("%q chose %q, and the dialog is open: %v", c.typed, got, k.Covered())
		}
		k.Dialogs.Cancel()
	}
}

func TestAnExplanationGoesWithItsControl(t *testing.T) {
	k := openKit(t)
	explained := k.Help.On(NewText("rate"), "How far.").(*fyne.Container)
	row := Pad(20, 20, explained)
	k.Window.SetContent(container.NewStack(row, k.Help.Layer))
	explained.Objects[1].(desktop.Hoverable).MouseIn(&desktop.MouseEvent{})
	k.Help.Tick(time.Now().Add(time.Second))
	shown := k.Help.card.Visible()
	row.Hide()
	k.Help.Tick(time.Now().Add(time.Second))
	if !shown || k.Help.card.Visible() {
		t.Errorf("it showed: %v, and still does: %v", shown, k.Help.card.Visible())
	}
}

func TestMenuShortcutsAreAsStrongAsText(t *testing.T) {
	for _, look := range []Theme{{}, {Dark: true}} {
		k := openKit(t)
		fyne.CurrentApp().Settings().SetTheme(look)
		widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", MenuItem("Save", fyne.KeyS, func() {})), k.Window.Canvas(), fyne.Position{})
		want, texts := color.NRGBAModel.Convert(look.Color(theme.ColorNameForeground, 0)).(color.NRGBA), 0
		for _, o := range test.LaidOutObjects(k.Window.Canvas().Overlays().Top()) {
			if text, ok := o.(*canvas.Text); ok {
				texts++
				if got := color.NRGBAModel.Convert(text.Color).(color.NRGBA); got.A < 0xc0 || got.G>>2 != want.G>>2 {
					t.Errorf("%q is in %v, and text in %v", text.Text, got, want)
				}
			}
		}
		if texts < 2 {
			t.Errorf("the menu has %d texts", texts)
		}
	}
}

func TestAFileAddressOnWindowsBeginsWithItsDriveOrServer(t *testing.T) {
	for text, want := range map[string]string{
		"file:///C:/my%20faces/x": "C:/my faces/x", "file://localhost/c:/x": "c:/x", "file://C:/x": "C:/x", "file:C:/x": "C:/x",
		"file://server/share/x": "//server/share/x",
	} {
		if address, err := url.Parse(text); err != nil || pathOf(address, "windows") != want {
			t.Errorf("%s is not %s: %v", text, want, err)
		}
	}
	if got := pathOf(&url.URL{Path: "/C:/x"}, "linux"); got != "/C:/x" {
		t.Errorf("on Linux it is %s", got)
	}
}

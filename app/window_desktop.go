//go:build !ci

package app

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"runtime"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"
	"github.com/go-gl/glfw/v3.3/glfw"

	"kronoscope/assets"
	"kronoscope/ui"
)

// checkDisplay says why no window can open, if so. Fyne would panic.
func checkDisplay() error {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to open a window on. " + withoutWindow)
	}
	if err := probeOpenGL(); err != nil {
		return fmt.Errorf("cannot open a window on this display (%w). %s", err, withoutWindow)
	}
	return nil
}

// probeOpenGL connects to the display as Fyne is about to. GLFW reports some
// failures only by panicking at the next call.
func probeOpenGL() (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it does not answer")
		}
	}()
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.GetMonitors()
	return nil
}

func showWindow(ctx context.Context, self identity, o ui.Options) error {
	fyneapp.SetMetadata(fyne.AppMetadata{
		ID: self.ID, Name: self.Name, Version: self.Version, Build: self.Build,
		Icon: fyne.NewStaticResource("icon.png", assets.Icon), Migrations: map[string]bool{"fyneDo": true},
	})
	if monitor := glfw.GetPrimaryMonitor(); monitor != nil {
		mode := monitor.GetVideoMode()
		o.Screen = image.Pt(mode.Width, mode.Height)
	}
	return ui.Show(ctx, fyneapp.NewWithID(self.ID), o)
}

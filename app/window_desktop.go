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

// checkDisplay says why no window can open, if so. Fyne would panic, or wait for ever.
func checkDisplay() error {
	if runtime.GOOS != "windows" && runtime.GOOS != "darwin" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return errors.New("there is no display to open a window on. " + withoutWindow)
	}
	if err := tryGLFW(connect); err != nil {
		return fmt.Errorf("cannot open a window on this display (%w). %s", err, withoutWindow)
	}
	if err := tryGLFW(probeOpenGL); err != nil {
		return fmt.Errorf("the window needs OpenGL 2.1, which this display lacks (%w). %s. %s", err, openGLAdvice(), withoutWindow)
	}
	return nil
}

// tryGLFW makes an error of a panic, which is how GLFW reports some failures.
func tryGLFW(do func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("it does not answer")
		}
	}()
	return do()
}

// connect starts GLFW. Fyne's own call then does nothing, so hints given here hold.
func connect() error {
	glfw.InitHint(glfw.CocoaChdirResources, glfw.False) // or relative paths would start in a macOS bundle
	if err := glfw.Init(); err != nil {
		return err
	}
	glfw.GetMonitors()
	return nil
}

// probeOpenGL makes a hidden window as Fyne is about to.
func probeOpenGL() error {
	defer glfw.DefaultWindowHints()
	glfw.WindowHint(glfw.Visible, glfw.False)
	glfw.WindowHint(glfw.ContextVersionMajor, 2)
	glfw.WindowHint(glfw.ContextVersionMinor, 1)
	if runtime.GOOS != "darwin" && (runtime.GOARCH == "arm" || runtime.GOARCH == "arm64") {
		glfw.WindowHint(glfw.ClientAPI, glfw.OpenGLESAPI)
		glfw.WindowHint(glfw.ContextVersionMinor, 0)
	}
	window, err := glfw.CreateWindow(16, 16, "", nil, nil)
	if err != nil {
		return err
	}
	window.Destroy() // with no window this panics: GLFW only logs some errors
	return nil
}

func openGLAdvice() string {
	if runtime.GOOS == "windows" {
		return "Install the driver of the graphics card or, in a virtual machine, put Mesa's opengl32.dll beside the program"
	}
	return "Install the driver of the graphics card, or Mesa's (libgl1-mesa-dri and libglx-mesa0 on Debian and Ubuntu), " +
		"and see that the X server has GLX"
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
	glfw.WindowHint(glfw.DepthBits, 0) // Fyne uses neither, but clears them in every frame
	glfw.WindowHint(glfw.StencilBits, 0)
	// The desktop file's StartupWMClass is the name. GLFW would use the window's first title.
	glfw.WindowHintString(glfw.X11ClassName, self.Name)
	glfw.WindowHintString(glfw.X11InstanceName, self.Name)
	return ui.Show(ctx, fyneapp.NewWithID(self.ID), o)
}

//go:build ci

package app

import (
	"context"
	"errors"

	"kronoscope/ui"
)

func checkDisplay() error {
	return errors.New("this build is for machines with no display, and has no window. " + withoutWindow)
}

func showWindow(context.Context, identity, ui.Options) error { return checkDisplay() }

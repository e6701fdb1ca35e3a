// Package quietlog silences the standard logger while the program starts.
//
// In the C locale, which is usual on servers, Fyne logs three lines of
// complaint as it initialises, and they would head the output of every
// command. This package comes first because Go initialises packages in the
// order of their paths, and Fyne's has to wait for text/template.
package quietlog

import (
	"io"
	"log"
	"os"
)

func init() { log.SetOutput(io.Discard) }

// End lets the logger speak again. Call it from the init of a package that imports Fyne.
func End() { log.SetOutput(os.Stderr) }

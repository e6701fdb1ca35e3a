// Kronoscope shows matrix-variate Restricted Boltzmann Machines as they learn.
package main

import (
	_ "embed"
	"os"

	"kronoscope/app"
)

//go:embed FyneApp.toml
var manifest string

func main() { os.Exit(app.Main(manifest, os.Args[1:])) }

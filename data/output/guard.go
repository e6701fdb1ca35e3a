// Package output decides whether an output may replace the file that is in its place.
// The commands and the window's dialogs all ask a [Guard], which has two rules:
// an input is never replaced, and any other file only by an output of its own [Kind].
package output

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"kronoscope/data"
	"kronoscope/data/internal/names"
	"kronoscope/data/internal/tree"
)

// The errors of [Guard.Check] hold one of these if a rule forbids the output.
var (
	ErrInput     = errors.New("would be overwritten")
	ErrOtherKind = errors.New("would be overwritten")
)

// A Guard knows the inputs of some work. The zero value knows none. It looks at
// the inputs only when there is a file to replace, and never reads them.
type Guard struct {
	// Force lets an output replace a file of another kind, though still no input.
	Force bool

	pending []input
	known   map[stamp][]knownFile
}

// An input is a file or a folder.
type input struct {
	path string
	role role
}

// A role says how a file came to count as an input, and so which of our own outputs it cannot be.
type role int

const (
	named     role = iota // given to the command
	namedData             // given as data; a run in its place is not that data
	among                 // it lies in a folder of data, or was looked into
	beside                // its name pairs it with a file of data
)

// A stamp is equal for all the names of one file, so only files with equal stamps need comparing.
type stamp struct{ size, changed int64 }

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

type knownFile struct {
	info fs.FileInfo
	role role
}

// Protect adds files, or folders of data, that the work reads. It passes over a path that names nothing.
func (g *Guard) Protect(paths ...string) { g.add(named, paths...) }

// ProtectSource adds the files that a source would be read from. That keeps a run's
// data safe from work that does not open it.
func (g *Guard) ProtectSource(src data.Source) {
	for _, setting := range data.Table() {
		if setting.Path {
			g.add(namedData, setting.Get(src))
		}
	}
}

// ProtectData adds the files that a data set, which may be nil, was read from.
func (g *Guard) ProtectData(d *data.Dataset) {
	if d != nil {
		g.ProtectSource(d.Source)
		g.add(among, d.Inputs...)
	}
}

func (g *Guard) add(r role, paths ...string) {
	for _, path := range paths {
		g.pending = append(g.pending, input{path, r})
	}
}

// Check says why an output of that kind may not be written to path, if so.
func (g *Guard) Check(path string, kind Kind) error {
	if err := g.CheckInput(path); err != nil {
		return err
	}
	if info, _ := os.Stat(path); info == nil || info.Size() == 0 || g.Force {
		return nil
	}
	switch found := KindOf(path); found {
	case kind:
		return nil
	case Foreign:
		return fmt.Errorf("%s is not %s that Kronoscope made, and %w", path, kind, ErrOtherKind)
	default:
		return fmt.Errorf("%s is %s, not %s, and %w", path, found, kind, ErrOtherKind)
	}
}

// CheckInput is the part of [Guard.Check] that nothing overrides.
func (g *Guard) CheckInput(path string) error {
	existing, _ := os.Stat(path) // if it cannot be looked at, writing it will say why
	switch {
	case existing == nil:
		return nil
	case existing.IsDir():
		return fmt.Errorf("cannot write %s: it is a folder", path)
	case !existing.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is not an ordinary file", path)
	}
	g.listInputs()
	for _, file := range g.known[stampOf(existing)] {
		if os.SameFile(existing, file.info) && file.role.covers(path) {
			return fmt.Errorf("%s is an input of this command, and %w%s", path, ErrInput, file.role.reason())
		}
	}
	return nil
}

func (r role) reason() string {
	if r == named {
		return ""
	}
	return ": it is part of the data"
}

// covers reports whether the file at path can be what the role takes it for.
func (r role) covers(path string) bool {
	switch r {
	case namedData:
		return KindOf(path) != Run
	case among:
		return mayBeData(path)
	case beside:
		return KindOf(path) == Foreign
	default:
		return true
	}
}

// listInputs finds the files that the pending inputs stand for.
func (g *Guard) listInputs() {
	for _, in := range g.pending {
		info, err := os.Stat(in.path)
		switch {
		case err != nil:
		case info.IsDir():
			files, _ := tree.Folder(context.Background(), in.path) // a folder past the limits is no run's data
			for _, file := range files {
				g.note(filepath.Join(in.path, file.Path), among)
			}
		case in.role == namedData:
			g.noteCompanions(in.path)
			fallthrough
		default:
			g.note(in.path, in.role)
		}
	}
	g.pending = nil
}

// noteCompanions adds the labels and the other parts of the split that may lie beside a file of data.
func (g *Guard) noteCompanions(path string) {
	own := filepath.Base(path)
	for _, file := range tree.Beside(path) {
		name := file.Name()
		related := names.Family(name) == names.Family(own)
		isLabels := names.OfLabels(name) && (related || names.Family(name) == "")
		if isLabels || related && names.PartOf(own) == names.Train && names.PartOf(name) != names.Whole {
			g.note(filepath.Join(filepath.Dir(path), name), beside)
		}
	}
}

func (g *Guard) note(path string, r role) {
	info, err := os.Stat(path)
	if err != nil {
		return
	}
	if g.known == nil {
		g.known = map[stamp][]knownFile{}
	}
	g.known[stampOf(info)] = append(g.known[stampOf(info)], knownFile{info, r})
}

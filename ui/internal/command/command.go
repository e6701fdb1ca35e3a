// Package command writes the command line that makes a run again.
package command

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/train"
)

// For returns the line that trains r again, bit for bit on the same kind of
// processor, quoted for this system's shell. It spells out every setting, since
// defaults may change from one release to the next.
func For(r *train.Run) (string, error) {
	args, err := arguments(r)
	if err != nil {
		return "", err
	}
	return Line(args), nil
}

// Line is the command with these arguments, quoted for this system's shell.
func Line(args []string) string {
	quote := quoteForUnix
	if runtime.GOOS == "windows" {
		quote = quoteForWindows
	}
	words := []string{"kronoscope"}
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

func arguments(r *train.Run) ([]string, error) {
	if r.Data.Kind.Upscales() || r.Data.Source.Data == "" {
		return nil, errors.New("this run's images were made in memory, so no command line can name them")
	}
	args := append([]string{"train"}, dataFlags(r.Data.Source)...)
	for _, s := range train.Table() {
		switch value := s.Get(r.Start); {
		case !Needs(s, r.Start, slices.Concat(r.Changes, r.Planned)...):
		case value == "true" || value == "false":
			args = append(args, "--"+s.Name+"="+value)
		default:
			args = append(args, "--"+s.Name, value)
		}
	}
	for _, c := range slices.Concat(r.Changes, r.Planned) {
		args = append(args, "--at", epoch(c.Seen, r.Data.Train)+":"+c.Name+"="+c.Value)
	}
	// Left alone, a run that diverged by itself does so again.
	stoppedShort := r.Seen < int64(r.Settings.Epochs)*int64(r.Data.Train)
	if stoppedShort && (r.Status != train.Diverged || len(r.Changes) > 0) {
		args = append(args, "--until", epoch(r.Seen, r.Data.Train))
	}
	return args, nil
}

// off holds the value that leaves off each setting that most runs do without.
var off = map[string]string{"terms": "1", "generative": "0", "gain-cap": "0", "sparsity": "0", "label-gain": "1"}

// Needs reports whether a command must give a setting, for a run that starts with
// these settings and makes these changes.
func Needs(s train.Setting, start train.Settings, changes ...train.Change) bool {
	plain := (start.Preset == "default" || start.Preset == "paper") && start.Generative == 0 // its defaults turn none of them on
	if plain && s.Get(start) == off[s.Name] {
		return false
	}
	settings, affects := start, s.Affects(start)
	for _, c := range changes {
		changed, err := train.Lookup(c.Name)
		if err == nil && changed.Set(&settings, c.Value) == nil {
			affects = affects || s.Affects(settings)
		}
	}
	return affects
}

func dataFlags(s data.Source) []string {
	var args []string
	for _, setting := range data.Table() {
		switch value := setting.Get(s); {
		case value == "":
		case setting.Switch:
			args = append(args, "--"+setting.Name)
		default:
			args = append(args, "--"+setting.Name, value)
		}
	}
	return args
}

// epoch returns the shortest number of epochs that comes to exactly so many images.
func epoch(seen int64, images int) string {
	for digits := 0; ; digits++ {
		text := strconv.FormatFloat(float64(seen)/float64(images), 'f', digits, 64)
		if v, _ := strconv.ParseFloat(text, 64); int64(math.Round(v*float64(images))) == seen {
			return text
		}
	}
}

package train

import (
	"errors"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
)

// Command returns the line that trains r again, bit for bit on the same kind of
// processor, quoted for this system's shell. It spells out every setting, since
// defaults may change from one release to the next.
func (r *Run) Command() (string, error) {
	args, err := r.arguments()
	if err != nil {
		return "", err
	}
	return CommandLine(args), nil
}

// CommandLine is the command with these arguments, quoted for this system's shell.
func CommandLine(args []string) string {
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

func (r *Run) arguments() ([]string, error) {
	if r.Data.Kind.Upscales() || r.Data.Source.Data == "" {
		return nil, errors.New("this run's images were made in memory, so no command line can name them")
	}
	args := append([]string{"train"}, dataFlags(r.Data.Source)...)
	if r.Data.Below != nil && (r.Init == nil || !r.Init.Stacked) {
		if r.Data.Below.highest().Path == "" {
			return nil, errors.New("the layers below this run were never saved, so no command line can name them")
		}
		args = append(args, "--on", r.Data.Below.highest().Path)
	}
	if r.Init != nil {
		if r.Init.Path == "" {
			return nil, errors.New("this run's first weights were made in memory, so no command line can name them")
		}
		args = append(args, "--init", r.Init.Path)
	}
	usual := defaults(r.Start, r.Data)
	for _, s := range table {
		value := s.Get(r.Start)
		overridesDefault := s.Applies(r.Start) && (value != s.Get(usual) || r.Init != nil || r.Data.Below != nil)
		switch {
		case !overridesDefault && !s.Needed(r.Start, slices.Concat(r.Changes, r.Planned)...):
		case s.Switch:
			args = append(args, "--"+s.Name+"="+value)
		default:
			args = append(args, "--"+s.Name, value)
		}
	}
	for _, c := range slices.Concat(r.Changes, r.Planned) {
		args = append(args, "--at", exactEpoch(c.Seen, r.Data.Train)+":"+c.Name+"="+c.Value)
	}
	// Left alone, a run that diverged by itself does so again.
	stoppedShort := r.Seen < int64(r.Settings.Epochs)*int64(r.Data.Train)
	if stoppedShort && (r.Status != Diverged || len(r.Changes) > 0) {
		args = append(args, "--until", exactEpoch(r.Seen, r.Data.Train))
	}
	return args, nil
}

// Needed reports whether a command must give the setting, for a run that starts with
// these settings and makes these changes.
func (s Setting) Needed(start Settings, changes ...Change) bool {
	// Other presets, and the recipe for a joint classifier, turn optional settings on.
	basic := start.Generative == 0 &&
		(start.Preset == PresetFeatures || start.Preset == PresetPaper || start.Preset == PresetDefault && !Data{}.shape(start).Generates())
	if s.optional && basic && s.Get(start) == s.absent {
		return false
	}
	settings, applies := start, s.Applies(start)
	for _, c := range changes {
		changed, err := Lookup(c.Name)
		if err == nil && changed.Set(&settings, c.Value) == nil {
			applies = applies || s.Applies(settings)
		}
	}
	return applies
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

// exactEpoch returns the shortest number of epochs that comes to exactly so many images.
func exactEpoch(seen int64, images int) string {
	for digits := 0; ; digits++ {
		text := strconv.FormatFloat(float64(seen)/float64(images), 'f', digits, 64)
		if v, _ := strconv.ParseFloat(text, 64); int64(math.Round(v*float64(images))) == seen {
			return text
		}
	}
}

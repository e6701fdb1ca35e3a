package ingest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// report gathers what the user is told: what was guessed, what is in doubt, and what was left out.
type report struct {
	mu                sync.Mutex // guards guesses and warnings, since image files are decoded concurrently
	guesses, warnings []string
	doubts            []AmbiguousError
	unused            []Unused
	dropped           int
	alike             map[string]int // how many were dropped for each kind of reason
	reasons           []string       // the first of each kind

	firstRules      bool // Options.FirstRules
	keepsUnlabelled bool // training images that lack a label are kept, since others have one
}

// formerly is asked where release 0.1 read the data in another way, which it describes. It reports whether that way
// is to be kept, as it is for that release's runs, and then says so.
func (r *report) formerly(reading string) bool {
	if r.firstRules {
		r.warn("this data is now read differently; it is kept as release 0.1 read it (--split-rules 1), where %s", reading)
	}
	return r.firstRules
}

func (r *report) guess(format string, args ...any) { r.note(&r.guesses, format, args...) }

func (r *report) warn(format string, args ...any) { r.note(&r.warnings, format, args...) }

func (r *report) note(list *[]string, format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// retract takes back the guesses that begin so.
func (r *report) retract(start string) {
	r.guesses = slices.DeleteFunc(r.guesses, func(guess string) bool { return strings.HasPrefix(guess, start) })
}

// scratch returns a report for a trial, of which the user is not told.
func (r *report) scratch() *report { return &report{firstRules: r.firstRules, alike: map[string]int{}} }

// maxNamed is how many images are named that are left out for a like reason; the rest are counted.
const maxNamed = 3

// particulars are what like reasons differ in: numbers, and whatever is quoted.
var particulars = regexp.MustCompile(`"(\\.|[^"])*"|\d+`)

// drop reports an image, row or file that is left out.
func (r *report) drop(name, reason string) {
	kind := particulars.ReplaceAllString(reason, "")
	r.dropped++
	r.alike[kind]++
	if r.alike[kind] == 1 {
		r.reasons = append(r.reasons, reason)
	}
	if r.alike[kind] <= maxNamed {
		r.warn("%s is left out: %s", name, reason)
	}
}

// nothingUsable is the error for data of which every image was dropped.
func (r *report) nothingUsable() error {
	if len(r.warnings) == 0 {
		return errors.New("it holds no images")
	}
	if r.dropped > 1 && len(r.reasons) == 1 {
		return fmt.Errorf("it holds no usable image: %s; and likewise %d more", r.warnings[len(r.warnings)-1], r.dropped-1)
	}
	return fmt.Errorf("it holds no usable image: %s", listFirst(r.warnings, 3, "; "))
}

// listFirst lists the first few items and counts the others.
func listFirst(items []string, few int, separator string) string {
	if len(items) <= few {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:few], separator), separator, len(items)-few)
}

// doubt notes a reading that is plausible too, for the import dialog to show. The reason should name the flag.
func (r *report) doubt(reason, setting, choice string) {
	if !slices.ContainsFunc(r.doubts, func(known AmbiguousError) bool { return known.Setting == setting }) { // the first stands for all
		r.guess("%s", reason)
		r.doubts = append(r.doubts, AmbiguousError{reason, setting, []string{choice}})
	}
}

// An Unused is an option that was given, and that the data had no use for.
type Unused struct{ Setting, Reason string }

func (r *report) noteUnused(setting, format string, args ...any) {
	if u := (Unused{setting, fmt.Sprintf(format, args...)}); !slices.Contains(r.unused, u) {
		r.unused = append(r.unused, u)
	}
}

// addTo completes the report, and hands it over with the images.
func (r *report) addTo(images *Images) {
	for _, reason := range r.reasons {
		if count := r.alike[particulars.ReplaceAllString(reason, "")]; count > maxNamed {
			r.warn("%d in all are left out for that reason or the like: %s", count, reason)
		}
	}
	images.Guesses, images.Warnings, images.Doubts, images.Unused = r.guesses, r.warnings, r.doubts, r.unused
}

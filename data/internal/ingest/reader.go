package ingest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"kronoscope/data/internal/guess"
)

// reader is the state of one call of Read.
type reader struct {
	ctx      context.Context
	options  Options
	progress func(stage string, done, total int64)

	// What the first images settle holds for those that follow, so that a test part is read as its training part was.
	size       Size // the working size, before any transposition
	flat       flatLayout
	labelsEnd  string   // "first" or "last": where tables have their labels
	oriented   bool     // it has been asked whether shaped images lie on their side
	classOrder []string // where the data lists its classes

	testGiven          bool // the test images are separate ones, so none are looked for or drawn
	imagesCut          int  // into patches, so far
	archiveDepth       int
	seen, blackToWhite guess.Span // of the training part's values, where the format leaves their range open

	allArrays, imageArrays []string // the names of those that were found, and of those that gave images
	unused                 []Unused

	mu                sync.Mutex // image files are decoded concurrently
	guesses, warnings []string
	doubts            []AmbiguousError
	dropped           int
}

func (r *reader) guess(format string, args ...any) { r.note(&r.guesses, format, args...) }

func (r *reader) warn(format string, args ...any) { r.note(&r.warnings, format, args...) }

func (r *reader) note(list *[]string, format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(*list, text) {
		*list = append(*list, text)
	}
}

// maxNamed is how many unusable images are named one by one; the rest are counted.
const maxNamed = 200

// drop reports an image, row or file that is left out.
func (r *reader) drop(name, reason string) {
	r.dropped++
	if r.dropped <= maxNamed {
		r.warn("%s is left out: %s", name, reason)
	}
}

// nothingUsable is the error for data of which every image was dropped.
func (r *reader) nothingUsable() error {
	if len(r.warnings) == 0 {
		return errors.New("it holds no images")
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

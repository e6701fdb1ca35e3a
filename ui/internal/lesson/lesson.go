// Package lesson reads lessons from plain text, and gives them on a session,
// step by step, in a card beside the panels. docs/lessons.md describes the format.
package lesson

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"kronoscope/assets"
	"kronoscope/data"
	"kronoscope/model/train"
	"kronoscope/ui/internal/playground"
)

// A Lesson is a title and its steps. It does not change once it has been read.
type Lesson struct {
	Title string
	// Chapter may be empty. The menu gathers the built-in lessons by it.
	Chapter string
	Steps   []Step
	Format  int
	// File is the name of the file, and Text all that it holds.
	File string
	Text []byte
}

// A Step says something, and sets the app up to show it.
type Step struct {
	Heading    string
	Paragraphs []string
	Pictures   map[int]image.Image // by the index of the paragraph that is the caption
	Quotes     map[string]Operand  // by how the paragraphs write each
	Line       int                 // of the heading

	// Fresh says that the step begins a new run on Data, with the Start
	// settings. Any other goes on from where the step before it paused.
	Fresh bool
	Data  data.Source
	Start []train.Choice
	// Base, unless it is 0, counts from 1 to the step on whose run this one adds a layer.
	Base int
	// Changes are made as the step begins. It then trains up to the epoch Until,
	// unless that is 0, and takes about so long as Pace over it.
	Changes []train.Choice
	Until   float64
	Pace    time.Duration
	// Name is what later steps call the run, as this one leaves it.
	Name string

	Tab    string // as the command line spells it
	Panels []int  // the indices of the one or two that fill the tab; nil for all
	Beside Beside
	Hidden []string // controls
	Tries  []Try

	Explaining Explaining
	// Machine names the small machine that the step is about, if any, and Script sets that up.
	Machine string
	Script  playground.Script

	Expectations []Comparison
	// Goal is for the student to meet, all of it with one run.
	Goal []Comparison
}

// An Error is a fault at a line of a lesson.
type Error struct {
	File  string
	Line  int
	Cause error
}

func (e *Error) Error() string { return fmt.Sprintf("%s, line %d: %v", e.File, e.Line, e.Cause) }
func (e *Error) Unwrap() error { return e.Cause }

// BuiltIn lists the lessons that come with the program, in order.
var BuiltIn = sync.OnceValue(func() []*Lesson {
	var lessons []*Lesson
	paths, _ := fs.Glob(assets.Lessons, "lessons/*.txt")
	for _, path := range paths {
		text, _ := assets.Lessons.ReadFile(path)
		l, err := (&parser{trusted: true}).parse(filepath.Base(path), text)
		if err != nil {
			panic("lesson: an embedded lesson is damaged: " + err.Error())
		}
		lessons = append(lessons, l)
	}
	return lessons
})

// next is the built-in lesson that follows this one, or nil.
func (l *Lesson) next() *Lesson {
	if i := slices.Index(BuiltIn(), l); i >= 0 && i+1 < len(BuiltIn()) {
		return BuiltIn()[i+1]
	}
	return nil
}

const mostBytes = 1 << 20

// Open reads a lesson from a file. Its steps may turn to any of the tabs.
func Open(path string, tabs []string) (*Lesson, error) {
	text, err := readHead(path, mostBytes+1)
	if err != nil {
		return nil, err
	}
	if len(text) > mostBytes {
		return nil, fmt.Errorf("%s is too large to be a lesson", path)
	}
	return Parse(path, text, tabs)
}

// Is reports whether a file is a lesson, even a faulty one.
func Is(path string) bool {
	head, err := readHead(path, 4096)
	return err == nil && header.MatchString(decode(head))
}

func readHead(path string, n int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var head bytes.Buffer
	_, err = head.ReadFrom(io.LimitReader(file, n))
	return head.Bytes(), err
}

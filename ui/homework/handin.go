// Package homework saves a student's work on an exercise as one file, and marks a folder of those.
// docs/teaching.md describes the file.
package homework

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode"
	"unicode/utf8"

	"kronoscope/data"
	"kronoscope/data/npz"
	"kronoscope/model/train"
	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/playground"
)

// Extension ends the name of a file that is handed in.
const Extension = ".handin"

// format is the newest that can be read; testdata holds a file of each.
const format = 1

const (
	recordName      = "hand-in.json"
	mostRecordBytes = 1 << 20
	mostRunBytes    = 256 << 20
	mostNameLetters = 100
)

// A HandIn is one student's work on one exercise.
type HandIn struct {
	Format   int      `json:"format"`
	Name     string   `json:"name"`
	Exercise string   `json:"exercise"` // the lesson's title
	Answers  []Answer `json:"answers"`  // one for each of its goals, in order
}

// An Answer is what a student offers for a goal. Nothing says whether it met the goal, since marking would not believe it.
type Answer struct {
	Goal string `json:"goal"` // as the student's copy of the lesson has it
	// File is the member of the archive that holds it: a run file, or JSON for a small machine. It is "" if the goal was not tried.
	File string `json:"file,omitzero"`

	encode func(io.Writer) error
}

// New gathers the work on an exercise, which [lesson.Runner.Work] gives.
func New(name string, l *lesson.Lesson, work map[int]lesson.Attempt) (*HandIn, error) {
	h := &HandIn{Format: format, Name: oneLine(name), Exercise: l.Title}
	for i, index := range l.Goals() {
		a := Answer{Goal: l.Steps[index].GoalText()}
		if offered := work[index]; offered.Work != nil {
			a.File, a.encode = fmt.Sprintf("goal-%d.json", i+1), offered.Work.Encode
		} else if offered.Run != nil {
			a.File, a.encode = fmt.Sprintf("goal-%d.npz", i+1), offered.Run.Encode
		}
		h.Answers = append(h.Answers, a)
	}
	return h, h.check()
}

func (h *HandIn) check() error {
	if n := utf8.RuneCountInString(h.Name); n == 0 || n > mostNameLetters {
		return fmt.Errorf("homework needs the student's name, of 1 to %d letters", mostNameLetters)
	}
	return nil
}

// oneLine takes out of a student's text whatever could break a row of a table, or steer a terminal.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// Save writes the file: a zip archive of the record and the runs.
func (h *HandIn) Save(path string) error {
	var content bytes.Buffer
	if err := h.encode(&content); err != nil {
		return fmt.Errorf("cannot save the homework as %s: %w", path, err)
	}
	return data.ReplaceFile(path, &content)
}

func (h *HandIn) encode(content *bytes.Buffer) error {
	archive := zip.NewWriter(content)
	w, err := archive.Create(recordName)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(w).Encode(h); err != nil {
		return err
	}
	for _, a := range h.Answers {
		if a.File == "" {
			continue
		}
		before := content.Len()
		if w, err = archive.CreateHeader(&zip.FileHeader{Name: a.File, Method: zip.Store}); err != nil {
			return err
		}
		if err := a.encode(w); err != nil {
			return err
		}
		if content.Len()-before > mostRunBytes {
			return fmt.Errorf("a run that is handed in may take %d MB", mostRunBytes>>20)
		}
	}
	return archive.Close()
}

// An openHandIn has its record read. Its runs are read one at a time, so that a damaged one costs only its goal.
type openHandIn struct {
	HandIn
	*zip.ReadCloser
}

func open(path string) (*openHandIn, error) {
	archive, err := zip.OpenReader(path)
	if errors.As(err, new(*fs.PathError)) {
		return nil, err
	} else if err != nil {
		return nil, errors.New("the file is damaged, and may have been cut short")
	}
	h := &openHandIn{ReadCloser: archive}
	if err := h.readRecord(); err != nil {
		return nil, errors.Join(err, archive.Close())
	}
	return h, nil
}

func (h *openHandIn) readRecord() error {
	text, err := h.member(recordName, mostRecordBytes)
	if err != nil {
		return fmt.Errorf("the file is damaged: %w", err)
	}
	err = json.Unmarshal(text, &h.HandIn)
	h.Name, h.Exercise = oneLine(h.Name), oneLine(h.Exercise)
	switch {
	case h.Format > format:
		return fmt.Errorf("a newer Kronoscope wrote it (format %d; this one reads up to %d): upgrade to mark it", h.Format, format)
	case err != nil || h.Format < 1:
		return fmt.Errorf("the file is damaged: %s cannot be read", recordName)
	}
	return h.check()
}

func (h *openHandIn) member(name string, mostBytes int64) ([]byte, error) {
	for _, f := range h.File {
		if f.Name == name {
			return npz.ReadMember(f, mostBytes)
		}
	}
	return nil, fmt.Errorf("it has no %s", name)
}

// read gives an answer's candidate, and a fingerprint that is equal for the same weights, whatever their records say.
func (h *openHandIn) read(a Answer) (c lesson.Candidate, fingerprint string, err error) {
	ofMachine, most := strings.HasSuffix(a.File, ".json"), int64(mostRunBytes)
	if ofMachine {
		most = mostRecordBytes
	}
	content, err := h.member(a.File, most)
	if err != nil {
		return c, "", fmt.Errorf("the work is damaged: %w", err)
	}
	hash := sha256.New()
	if ofMachine {
		if c.Work, err = playground.DecodeWork(content); err != nil {
			return c, "", fmt.Errorf("the work is damaged: %w", err)
		}
		err = c.Work.Encode(hash) // with its seed, since two students may well set a few weights alike
		return c, string(hash.Sum(nil)), err
	}
	if c.Run, err = train.Decode("the run", content); err != nil {
		return c, "", err
	}
	for _, name := range []string{"W", "U", "V"} {
		weights, _ := c.Run.Model.Array(name)
		_ = binary.Write(hash, binary.LittleEndian, weights.Values) // a hash takes everything
	}
	return c, string(hash.Sum(nil)), nil
}

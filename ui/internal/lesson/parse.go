package lesson

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"kronoscope/model/train"
)

// format is the newest that can be read. A later one may add directives, and
// never changes one; testdata holds a file of each.
const format = 3

const usualPace = 6 * time.Second

var header = regexp.MustCompile(`(?im)^\W*kronoscope\s+lesson\W*format\W*(\d+)`)

// parser reads a lesson a line at a time.
type parser struct {
	lesson *Lesson
	folder string   // that paths start from
	tabs   []string // nil allows any
	// The small machines' actions of a built-in lesson are not tried, which would delay the window.
	trusted bool

	line     int
	pixels   int  // of the pictures so far
	declared bool // the header has been read
	step     Step
	actions  string // of the step's small machine, so far
	joinable bool   // the last line was prose, which the next may continue
}

// Parse reads the text of the file at path. Its steps may turn to any of the tabs; nil allows any name.
func Parse(path string, text []byte, tabs []string) (*Lesson, error) {
	return (&parser{tabs: tabs}).parse(path, text)
}

func (p *parser) parse(path string, text []byte) (*Lesson, error) {
	l := &Lesson{File: filepath.Base(path), Text: text}
	p.lesson, p.folder, p.step = l, filepath.Dir(path), Step{Fresh: true, Pace: usualPace, Tab: trainTab}
	for line := range strings.Lines(decode(text)) {
		p.line++
		if err := p.read(strings.TrimSpace(line)); errors.As(err, new(*Error)) {
			return nil, err
		} else if err != nil {
			return nil, &Error{l.File, p.line, err}
		}
	}
	switch {
	case !p.declared:
		return nil, &Error{l.File, 1, errNoHeader}
	case p.step.Line == 0:
		return nil, &Error{l.File, p.line, errors.New(`the lesson has no steps: begin each with a line such as "## First step"`)}
	case l.Title == "":
		l.Title = strings.TrimSuffix(l.File, filepath.Ext(l.File))
	}
	if err := p.endStep(); err != nil {
		return nil, err
	}
	fitEpochs(l.Steps)
	spareImages(l.Steps)
	if l.Format < 3 {
		keepOldPresets(l.Steps)
	}
	return l, nil
}

var errNoHeader = fmt.Errorf(`a lesson begins with the line "Kronoscope lesson, format %d"`, format)

func (p *parser) read(line string) error {
	joinable := p.joinable
	p.joinable = false
	switch version := header.FindStringSubmatch(line); {
	case line == "":
	case !p.declared && version != nil:
		p.declared = true
		p.lesson.Format, _ = strconv.Atoi(version[1]) // too many digits give the largest number
		if p.lesson.Format < 1 || p.lesson.Format > format {
			return fmt.Errorf("this lesson is in format %s, and this release of Kronoscope reads formats 1 to %d", version[1], format)
		}
	case strings.HasPrefix(line, "//"):
		p.joinable = joinable
	case !p.declared && strings.HasPrefix(line, "@"):
		return errNoHeader
	case !p.declared:
	case line[0] == '@':
		return p.direct(strings.TrimSpace(line[1:]))
	case line[0] == '#':
		return p.head(line)
	case p.step.Line == 0: // a note to whoever reads the file
	case p.lesson.Format >= 2 && pictureLine.MatchString(line):
		parts := pictureLine.FindStringSubmatch(line)
		return p.picture(parts[1], parts[2])
	case joinable && !strings.HasPrefix(line, "- "):
		p.step.Paragraphs[len(p.step.Paragraphs)-1] += " " + tidy(line)
		p.joinable = true
		return p.quotes(line)
	default:
		p.step.Paragraphs, p.joinable = append(p.step.Paragraphs, tidy(line)), true
		return p.quotes(line)
	}
	return nil
}

// head takes the title, or begins a step. Directives above the first step belong to it.
func (p *parser) head(line string) error {
	heading := tidy(strings.Trim(line, "#"))
	switch {
	case heading == "":
		return errors.New("this heading has no words")
	case !strings.HasPrefix(line, "##") && (p.lesson.Title != "" || p.step.Line > 0):
		return errors.New("one # marks the title, which comes once, before the steps: begin a step with ##, and a comment with //")
	case !strings.HasPrefix(line, "##"):
		p.lesson.Title = heading
		return nil
	case p.step.Line > 0:
		if err := p.endStep(); err != nil {
			return err
		}
	}
	p.step.Heading, p.step.Line = heading, p.line
	return nil
}

// endStep adds the step to the lesson, and begins the next with what lasts.
func (p *parser) endStep() error {
	if err := p.checkMachines(); err != nil {
		return &Error{p.lesson.File, p.step.Line, err}
	}
	p.lesson.Steps = append(p.lesson.Steps, p.step)
	p.step, p.actions = Step{Data: p.step.Data, Pace: p.step.Pace, Hidden: p.step.Hidden, Tab: trainTab}, ""
	return nil
}

// reached is the epoch at which the steps before this one leave its run.
func (p *parser) reached() float64 {
	epoch := 0.0
	for _, s := range p.lesson.Steps {
		if s.Fresh {
			epoch = 0
		}
		epoch = max(epoch, s.Until)
	}
	return epoch
}

// fitEpochs makes each run as long as its steps need, unless it says otherwise.
func fitEpochs(steps []Step) {
	var last float64
	for i, s := range slices.Backward(steps) {
		last = max(last, s.Until)
		if !s.Fresh {
			continue
		}
		if last > 0 {
			steps[i].Start = slices.Insert(s.Start, 0, train.Epochs.To(strconv.Itoa(int(math.Ceil(last)))))
		}
		last = 0
	}
}

// keepOldPresets is for formats 1 and 2, whose default preset is that for features,
// and which know nothing of Adam, centring and balancing.
func keepOldPresets(steps []Step) {
	for i, s := range steps {
		if !s.Fresh {
			continue
		}
		start := []train.Choice{train.Preset.To(train.PresetFeatures)}
		for _, c := range s.Start {
			if c.Is(train.Preset) {
				c.Value = train.RenamedPreset(c.Value)
			}
			if c == train.Preset.To(train.PresetGenerative) {
				start = slices.Insert(start, 0, train.Adam.To("false"), train.Centred.To("false"), train.Balance.To("0"))
			}
			start = append(start, c)
		}
		steps[i].Start = start
	}
}

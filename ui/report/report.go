// Package report writes up a study: Markdown with figures, and CSV. Every
// verdict in it is computed from the results.
package report

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/model/study"
	"kronoscope/model/table"
	"kronoscope/ui/internal/picture"
)

const (
	reportFile = "report.md"
	tableFile  = "results.csv"
	heading    = "# Reproducing the matrix-variate RBM papers"
)

// NotComparable is said wherever the figures of a quick study appear.
const NotComparable = "This is a quick run, with far fewer epochs, splits and digits. Its figures are not comparable with the papers'."

// Summary is the report's content. Its JSON keys are a contract.
type Summary struct {
	Status   Status    `json:"status"` // Finished, or Unfinished while some job is
	Quick    bool      `json:"quick"`
	Report   string    `json:"report"` // paths
	CSV      string    `json:"csv"`
	Figures  []string  `json:"figures"`
	Rows     []Row     `json:"rows"`
	Verdicts []Verdict `json:"verdicts"`
	Warnings []string  `json:"warnings"`
}

// writer gathers a report, section by section.
type writer struct {
	ctx   context.Context
	study *study.Study
	Summary
	body strings.Builder
	err  error // the first; nothing is written after it
}

var sections = map[*study.Experiment]func(*writer){
	study.Reconstruction:  (*writer).reconstruction,
	study.Recognition:     (*writer).recognition,
	study.SuperResolution: (*writer).superResolution,
	study.Classification:  (*writer).classification,
	study.HiddenSize:      (*writer).hiddenSize,
	study.Epochs:          (*writer).epochs,
}

var figureFile = regexp.MustCompile(`^(figure|table)-(\d[a-z]?|i+)\.png$`)

// Check refuses a folder where the report would replace somebody else's files.
func Check(out string, guard *output.Guard) error {
	// The figures of earlier releases bear no mark, so their report vouches for them.
	reported := output.KindOf(filepath.Join(out, reportFile)) == output.Report
	entries, _ := os.ReadDir(out) // it may be new
	for _, entry := range entries {
		var err error
		switch name, path := strings.ToLower(entry.Name()), filepath.Join(out, entry.Name()); {
		case name == reportFile, name == tableFile:
			err = guard.Check(path, output.Report)
		case !figureFile.MatchString(name):
		case reported:
			err = guard.CheckInput(path)
		default:
			err = guard.Check(path, output.Picture)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Write writes the report of whatever results the study has, into its folder.
func Write(ctx context.Context, s *study.Study, progress data.Progress) (*Summary, error) {
	w := &writer{ctx: ctx, study: s, Summary: Summary{
		Status: Finished, Quick: s.Scale != study.Scale{},
		Report: filepath.Join(s.Out, reportFile), CSV: filepath.Join(s.Out, tableFile),
		Figures: []string{}, Verdicts: []Verdict{}, Warnings: Warnings(s),
	}}
	for i, e := range s.Experiments {
		if progress != nil {
			progress("Writing the report", int64(i), int64(len(s.Experiments)))
		}
		w.paragraph("## %s", e.Title)
		sections[e](w)
		w.fail(ctx.Err())
	}
	w.data()
	w.settings()
	w.baselines()
	if slices.ContainsFunc(w.Rows, func(r Row) bool { return r.Status == Unfinished }) {
		w.Status = Unfinished
	}

	details := w.body.String()
	w.body.Reset()
	w.opening()
	w.verdicts()
	w.shortfalls()
	w.save(w.CSV, bytes.NewBuffer(table.Table[Row]{Columns: table.Pick(rowColumns, csvColumns...), Rows: w.Rows}.CSV()))
	w.save(w.Report, bytes.NewBufferString(strings.TrimSpace(w.body.String()+details)+"\n"))
	return &w.Summary, w.err
}

// Warnings says what is missing from a study's data, or amiss with it.
func Warnings(s *study.Study) []string {
	warnings := []string{}
	for _, loaded := range s.Benchmarks {
		if loaded.Problem != "" {
			warnings = append(warnings, loaded.Title+": "+loaded.Problem)
		}
		for _, warning := range loaded.Warnings {
			warnings = append(warnings, loaded.Title+": "+warning)
		}
	}
	return warnings
}

func (w *writer) fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) save(path string, content *bytes.Buffer) {
	if w.err == nil {
		w.err = data.ReplaceFile(path, content)
	}
}

func (w *writer) paragraph(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n\n", args...) }

// writeTable adds a table to the report.
func writeTable[R any](w *writer, rows []R, columns ...table.Column[R]) {
	w.body.WriteString(table.Table[R]{Columns: columns, Rows: rows}.Markdown() + "\n")
}

// rowTable adds a table of results, with the columns of those names.
func (w *writer) rowTable(rows []Row, names ...string) {
	writeTable(w, rows, table.Pick(rowColumns, names...)...)
}

// inches is the page of a figure.
func inches(width, height float64) picture.Page {
	return picture.Page{Width: 72 * width, Height: 72 * height, DPI: 200}
}

// figure saves a picture as name.png, and shows it.
func (w *writer) figure(name string, page picture.Page, t picture.Titled) {
	if w.Quick {
		t.Caption = "From a quick run, so not comparable with the paper. " + t.Caption
	}
	var file bytes.Buffer
	w.fail(picture.Write(&file, "png", t, page, picture.Style{Ground: picture.White}))
	path := filepath.Join(w.study.Out, name+".png")
	if w.err == nil {
		w.err = output.ReplacePicture(path, &file)
	}
	w.Figures = append(w.Figures, path)
	w.paragraph("![%s](%s.png)", t.Title, name)
}

package homework

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data"
	"kronoscope/model/table"
	"kronoscope/model/words"
)

// Table has a row for each file. Its columns without a title are for the CSV alone.
func (m *Marks) Table() table.Table[*Student] {
	exercise := table.Words("exercise", "Exercise", func(s *Student) string { return s.Exercise })
	if !exercise.Varies(m.Students) {
		exercise.Title = ""
	}
	columns := []table.Column[*Student]{
		table.Words("name", "Name", func(s *Student) string { return s.Name }),
		exercise,
		table.Numbers("goals_met", "Met", func(s *Student) table.Cell {
			if s.Problem != "" {
				return table.Cell{}
			}
			return table.Cell{Text: fmt.Sprintf("%d of %d", s.Met, len(s.Goals)), Exact: strconv.Itoa(s.Met), Order: float64(s.Met)}
		}),
	}
	goals := 0
	for _, e := range m.Exercises {
		goals = max(goals, len(e.Goals))
	}
	for nth := range goals {
		columns = append(columns, goalColumns(nth)...)
	}
	columns = append(columns,
		table.Words("same_weights", "", func(s *Student) string { return strings.Join(s.SameWeights, "; ") }),
		table.Words("same_seed", "", func(s *Student) string { return strings.Join(s.SameSeed, "; ") }),
		table.Words("file", "File", func(s *Student) string { return s.File }),
		table.Words("notes", "Notes", (*Student).notes),
	)
	return table.Table[*Student]{Columns: columns, Rows: m.Students}
}

func goalColumns(nth int) []table.Column[*Student] {
	name := fmt.Sprint("goal_", nth+1)
	figures := func(s *Student) string {
		var texts []string
		for i := 0; nth < len(s.Goals) && i < len(s.Goals[nth].Figures); i++ {
			texts = append(texts, s.Goals[nth].Figures[i].Name+" "+s.Goals[nth].Figures[i].text)
		}
		return strings.Join(texts, ", ")
	}
	met := table.Column[*Student]{Name: name, Title: fmt.Sprint("Goal ", nth+1), Words: true, Cell: func(s *Student) table.Cell {
		switch {
		case nth >= len(s.Goals):
			return table.Cell{}
		case s.Goals[nth].Met:
			return table.Cell{Text: "✓ " + figures(s), Exact: "1", Order: 1}
		}
		return table.Cell{Text: strings.TrimSpace("✗ " + figures(s)), Exact: "0"}
	}}
	return []table.Column[*Student]{met, table.Words(name+"_figures", "", figures)}
}

func (s *Student) notes() string {
	notes := []string{s.Problem, sameAs("weights", s.SameWeights), sameAs("seed", s.SameSeed)}
	for i, g := range s.Goals {
		if g.Note != "" {
			notes = append(notes, fmt.Sprintf("goal %d: %s", i+1, g.Note))
		}
	}
	return strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "; ")
}

func sameAs(what string, files []string) string {
	switch len(files) {
	case 0:
		return ""
	case 1:
		return fmt.Sprintf("same %s as %s", what, files[0])
	}
	return fmt.Sprintf("same %s as %s and %d more", what, files[0], len(files)-1)
}

// Summary says which goals were marked, how many met each, and what needs a look.
func (m *Marks) Summary() string {
	count := func(such func(*Student) bool) (n int) {
		for _, s := range m.Students {
			if such(s) {
				n++
			}
		}
		return n
	}
	var lines []string
	for _, e := range m.Exercises {
		lines = append(lines, fmt.Sprintf("%s (%s)", e.Title, e.From))
		for nth, goal := range e.Goals {
			lines = append(lines, fmt.Sprintf("Goal %d, %s: met in %d of %d", nth+1, goal,
				count(func(s *Student) bool { return s.Exercise == e.Title && s.Goals[nth].Met }),
				count(func(s *Student) bool { return s.Exercise == e.Title })))
		}
	}
	last := fmt.Sprintf("Of %s, %d could not be marked, and %d share work with another.", words.Counted(len(m.Students), "file"),
		count(func(s *Student) bool { return s.Problem != "" }),
		count(func(s *Student) bool { return len(s.SameWeights)+len(s.SameSeed) > 0 }))
	if n := len(m.Skipped); n > 0 {
		const most = 3
		last += fmt.Sprintf(" Skipped as no homework: %s", strings.Join(m.Skipped[:min(n, most)], ", "))
		if n > most {
			last += fmt.Sprintf(" and %d more", n-most)
		}
		last += "."
	}
	return strings.Join(append(lines, last), "\n")
}

// SaveCSV writes the table, with the byte-order mark that Excel needs to read students' names as UTF-8.
func (m *Marks) SaveCSV(path string) error {
	return data.ReplaceFile(path, bytes.NewBuffer(append([]byte("\uFEFF"), m.Table().CSV()...)))
}

package plot

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/data/output"
	"kronoscope/ui/internal/picture"
)

// Extensions lists the endings of the files that a kind can be saved as.
func (k Kind) Extensions() []string {
	extensions := []string{".png", ".svg", ".pdf"}
	if k.Table != nil {
		extensions = append(extensions, ".csv")
	}
	if k.Animated || k.Film != nil {
		extensions = append(extensions, ".gif")
	}
	return extensions
}

// Format is the format that a path's ending asks for, if the kind has it.
func (k Kind) Format(path string) (string, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if !slices.Contains(k.Extensions(), extension) {
		return "", fmt.Errorf("a figure of %s must end in one of %s, and %s does not", k.Name, strings.Join(k.Extensions(), ", "), path)
	}
	return extension[1:], nil
}

// Page is the kind's usual page: two columns of a journal wide, at 300 DPI.
func (k Kind) Page() picture.Page { return Look{}.Page(k) }

// Save writes the input's picture, or its table, in the format that path ends in.
func (k Kind) Save(path string, s Input, o Options, page picture.Page, style picture.Style) error {
	format, err := k.Format(path)
	if err != nil {
		return err
	}
	t := k.Draw(s, o)
	if why, empty := t.Picture.(picture.Message); empty {
		return errors.New("there is no figure to save. " + string(why))
	}
	if format == "csv" {
		return SaveTable(path, k.Table(s, o), o.ForExcel)
	}
	var file bytes.Buffer
	if err := picture.Write(&file, format, t, page, style); err != nil {
		return err
	}
	return output.ReplacePicture(path, &file)
}

// SaveTable writes a CSV file. Excel reads one as UTF-8 only if it begins with a
// byte-order mark, which trips scripts up. So the window's exports have it, and no others.
func SaveTable(path string, rows [][]string, forExcel bool) error {
	var file bytes.Buffer
	if forExcel {
		file.WriteRune('\uFEFF')
	}
	if err := csv.NewWriter(&file).WriteAll(rows); err != nil {
		return err
	}
	return data.ReplaceFile(path, &file)
}

// SpreadsheetText keeps a spreadsheet from taking a name for a formula.
func SpreadsheetText(name string) string { return data.SpreadsheetText(name) }

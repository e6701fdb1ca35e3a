package data

import "strings"

// SpreadsheetText keeps a spreadsheet from taking a name for a formula.
func SpreadsheetText(name string) string {
	if trimmed := strings.TrimSpace(name); trimmed != "" && strings.ContainsRune("=+-@", rune(trimmed[0])) {
		return "'" + name
	}
	return name
}

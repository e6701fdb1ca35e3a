package train

import "strings"

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=+"

func isPlain(word string) bool { return word != "" && strings.Trim(word, plainCharacters) == "" }

func quoteForUnix(word string) string {
	if isPlain(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// PowerShell takes curly quotes for straight ones.
var powerShellQuotes = strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")

// quoteForWindows uses double quotes, which PowerShell and cmd both take, unless either would
// still expand something between them. Only PowerShell has a way to say such a word.
func quoteForWindows(word string) string {
	shortOption := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") // PowerShell splits one at a dot
	switch {
	case isPlain(word) && !shortOption:
		return word
	case strings.ContainsAny(word, "$`\"“”„") || strings.Count(word, "%") > 1:
		return "'" + powerShellQuotes.Replace(word) + "'"
	}
	// Backslashes before a quote escape each other, or else the quote.
	trailing := len(word) - len(strings.TrimRight(word, `\`))
	return `"` + word + strings.Repeat(`\`, trailing) + `"`
}

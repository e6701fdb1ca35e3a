// Package words phrases what the window says.
package words

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"kronoscope/model/train"
)

// Sentence gives a phrase a capital and a full stop. A first word that is not
// all letters, such as a path, is left as it is.
func Sentence(phrase string) string {
	for _, r := range phrase {
		if r == ' ' {
			first, size := utf8.DecodeRuneInString(phrase)
			phrase = string(unicode.ToUpper(first)) + phrase[size:]
		}
		if !unicode.IsLetter(r) {
			break
		}
	}
	if last, _ := utf8.DecodeLastRuneInString(phrase); last != '.' && last != '…' {
		phrase += "."
	}
	return phrase
}

// Counted gives a number with its noun: "1 run", "2 runs".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Classes says how many classes there are.
func Classes(classes []string) string {
	switch len(classes) {
	case 0:
		return "no labels"
	case 1:
		return "1 class"
	}
	return fmt.Sprint(len(classes), " classes")
}

// FileName suggests a name for a file made from a run, without its extension.
func FileName(r *train.Run) string {
	name := cmp.Or(r.Name, fmt.Sprintf("%s-%s", r.Settings.Model, strings.TrimSuffix(r.Data.Name, filepath.Ext(r.Data.Name))))
	return strings.ToLower(strings.Join(strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(` /\:`, r) }), "-"))
}

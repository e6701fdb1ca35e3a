// Package words phrases numbers and names for people to read.
package words

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"kronoscope/data"
	"kronoscope/model"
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
	return Count(n) + " " + noun + "s"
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

// Count writes a whole number with its thousands set apart.
func Count(n int) string { return message.NewPrinter(language.BritishEnglish).Sprint(n) }

// Size writes a size for people to read, or nothing if it is not set.
func Size(s data.Size) string { return strings.Replace(s.String(), "x", "×", 1) }

// Number writes v to so many significant digits, with a true minus sign.
func Number(v float64, digits int) string {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return "–"
	}
	s := strconv.FormatFloat(v, 'e', digits-1, 64)
	if rounded, _ := strconv.ParseFloat(s, 64); v == 0 || math.Abs(rounded) >= 1e-4 && math.Abs(rounded) < 1e6 {
		s = strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	return tidyNumber.Replace(s)
}

var tidyNumber = strings.NewReplacer("e-0", "e−", "e+0", "e", "e+", "e", "-", "−")

// Epoch writes a moment of a run, to three digits or, later on, to the whole epoch.
func Epoch(epoch float64) string {
	if epoch >= 100 {
		return Count(int(math.Round(epoch)))
	}
	return Number(epoch, 3)
}

// Percent writes an accuracy.
func Percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }

// Nats writes a likelihood, to a tenth where that still means something, and to a hundredth for small images.
func Nats(v float64) string {
	switch size := math.Abs(v); {
	case size >= 1e6:
		return Number(v, 3)
	case size >= 1e4:
		return strings.Replace(Count(int(math.Round(v))), "-", "−", 1)
	case size < 50:
		return strings.Replace(strconv.FormatFloat(v, 'f', 2, 64), "-", "−", 1)
	}
	return strings.Replace(strconv.FormatFloat(v, 'f', 1, 64), "-", "−", 1)
}

// NatsWithError writes a likelihood whose Nats is not nil.
func NatsWithError(l model.Likelihood) string {
	if l.Chains == 0 {
		return Nats(*l.Nats)
	}
	return Nats(*l.Nats) + " ± " + Number(max(l.Error, 0.01), 1)
}

package names

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// classPatterns find a class in a file's name, the surest first.
var classPatterns = []*regexp.Regexp{
	regexp.MustCompile(`^(.+?)__`),                     // obj7__12.png
	regexp.MustCompile(`^(.+?)[-_. ]+\(?\d+\)?\.\w+$`), // great_dane_12.jpg, cat.12.jpg, cat (12).png
	regexp.MustCompile(`^([^-_. ]+)[-_. ]`),            // subject01.happy, yaleB01_P00A+000E+00.pgm
	regexp.MustCompile(`^(\pL{3,})\d+\.\w+$`),          // cat12.png
}

// FileClasses returns the class of each file, if their names fall into classes, or else nil.
func FileClasses(files []string) []string {
patterns:
	for _, pattern := range classPatterns {
		classes := make([]string, len(files))
		counts := map[string]int{}
		for i, file := range files {
			match := pattern.FindStringSubmatch(file)
			if match == nil {
				continue patterns
			}
			classes[i] = match[1]
			counts[match[1]]++
		}
		if pattern == classPatterns[0] || len(counts) >= 2 && 2*len(counts) <= len(files) {
			return classes
		}
	}
	return nil
}

// Tidy removes the differences between names that cannot be seen: kinds of space, and macOS's way with accents.
func Tidy(name string) string {
	if tidy := strings.Join(strings.Fields(norm.NFC.String(strings.ToValidUTF8(name, "?"))), " "); tidy != "" {
		return tidy
	}
	return name
}

// NearDuplicates finds two classes that differ only in case, width or final punctuation. Single letters may do so.
func NearDuplicates(classes []string) (a, b string, found bool) {
	seen := map[string]string{}
	for _, class := range classes {
		key := strings.TrimRight(strings.ToLower(norm.NFKC.String(class)), ".,;")
		if twin, found := seen[key]; found && utf8.RuneCountInString(key) > 1 {
			return twin, class, true
		}
		seen[key] = class
	}
	return "", "", false
}

// SortClasses sorts class names: by value if all are numbers, or else naturally.
func SortClasses(classes []string) {
	values := make(map[string]float64, len(classes))
	for _, class := range classes {
		value, err := strconv.ParseFloat(class, 64)
		if err != nil {
			slices.SortFunc(classes, Compare)
			return
		}
		values[class] = value
	}
	slices.SortFunc(classes, func(a, b string) int { return cmp.Or(cmp.Compare(values[a], values[b]), Compare(a, b)) })
}

// VariableClasses returns the class of each variable, if their names differ only in that and in the part, or else nil.
func VariableClasses(variables []string) []string {
	counts, split := map[string]int{}, make([][]string, len(variables))
	for i, name := range variables {
		split[i] = slices.DeleteFunc(words(name), func(word string) bool { return partWords[word] != Whole })
		for _, word := range slices.Compact(slices.Sorted(slices.Values(split[i]))) {
			counts[word]++
		}
	}
	classes, parts := make([]string, len(variables)), map[Part]bool{}
	numbered := true
	for i, name := range variables {
		own := slices.DeleteFunc(split[i], func(word string) bool { return counts[word] == len(variables) })
		if len(own) != 1 || OfImages(own[0]) || OfShard(name) {
			return nil
		}
		classes[i], parts[PartOf(name)] = own[0], true
		numbered = numbered && leadingDigits(own[0]) > 0
	}
	// Two or three arrays are as likely to be views of the same images.
	distinct := len(slices.Compact(slices.Sorted(slices.Values(classes))))
	switch {
	case parts[Whole] && len(parts) > 1:
	case parts[Whole] && numbered && distinct >= 3, !parts[Whole] && len(variables) >= 4 && (numbered || distinct >= 3):
		return classes
	}
	return nil
}

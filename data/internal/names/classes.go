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
	regexp.MustCompile(`^(.+?)__`),                                        // obj7__12.png
	regexp.MustCompile(`^(.+?)[-_. ]+\(?\d+\)?\.\w+$`),                    // great_dane_12.jpg, cat.12.jpg, cat (12).png
	regexp.MustCompile(`^([^-_. ]+)[-_. ]`),                               // subject01.happy, yaleB01_P00A+000E+00.pgm
	regexp.MustCompile(`^(\pL{3,})\d+\.\w+$`),                             // cat12.png
	regexp.MustCompile(`(?i)[-_. ](?:label|class)[-_= ]?([\pL\d]+)[-_.]`), // id_12_label_3.png
	regexp.MustCompile(`^\d+[-_ ]+(\pL[\pL\d_]*)\.\w+$`),                  // 12_frog.png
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

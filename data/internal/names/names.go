// Package names reads what people mean by the names of files, folders, variables and columns.
package names

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Compare orders names naturally: s2 comes before s10, and a folder's files stay together.
func Compare(a, b string) int {
	for x, y := a, b; x != "" || y != ""; {
		if x == "" || y == "" {
			return len(x) - len(y)
		}
		i, j := leadingDigits(x), leadingDigits(y)
		var order int
		if i > 0 && j > 0 {
			m, n := strings.TrimLeft(x[:i], "0"), strings.TrimLeft(y[:j], "0")
			order = cmp.Or(len(m)-len(n), strings.Compare(m, n))
		} else {
			i, j = 1, 1
			order = rank(x[0]) - rank(y[0])
		}
		if order != 0 {
			return order
		}
		x, y = x[i:], y[j:]
	}
	return strings.Compare(a, b)
}

func rank(c byte) int {
	if c == '/' {
		return -1
	}
	return int(c)
}

const digits = "0123456789"

func leadingDigits(s string) int { return len(s) - len(strings.TrimLeft(s, digits)) }

// IsNumber reports whether a name is only digits.
func IsNumber(name string) bool { return name != "" && leadingDigits(name) == len(name) }

var (
	wordPattern = regexp.MustCompile(`t10k|idx\d|\p{Lu}?\p{Ll}+|\p{Lu}+|\pL+|\d+`)
	// Xtrain, ytest, trainx, testlabels, trainingset and the like.
	joinedPattern = regexp.MustCompile(`^(x|y|fea|gnd|\w*data|labels?|digits|faces|images?|mnist|usps)?(train|training|test|testing|val|valid|validation|tr|te)` +
		`(x|y|set|data|images|labels?|targets|fea|gnd)?$|^([xy])(va)$`)
	capitalPrefix = regexp.MustCompile(`\b([XY])(\p{Lu}\p{Ll})`)
)

// words splits a name into lower-case words.
func words(name string) []string {
	var all []string
	name = strings.ReplaceAll(name, "batch", "_batch_") // testbatchdata
	for _, word := range wordPattern.FindAllString(capitalPrefix.ReplaceAllString(name, "${1}_$2"), -1) {
		word = strings.ToLower(word)
		if parts := joinedPattern.FindStringSubmatch(word); parts != nil {
			all = append(all, slices.DeleteFunc(parts[1:], func(part string) bool { return part == "" })...)
		} else {
			all = append(all, word)
		}
	}
	return all
}

// Part is a part of a data set's own split.
type Part int

// The parts. Whole is data that says nothing of a split.
const (
	Whole Part = iota
	Train
	Validation
	Test
)

var (
	partWords = map[string]Part{
		"train": Train, "training": Train, "tr": Train, "tra": Train, "trn": Train, "trainval": Train,
		"val": Validation, "valid": Validation, "validation": Validation, "dev": Validation,
		"va": Validation, "eval": Validation, "evaluation": Validation,
		"test": Test, "testing": Test, "te": Test, "tes": Test, "tst": Test, "t10k": Test,
	}
	imageWords = strings.Fields("x image images img imgs fea features data dat faces pixels inputs samples")
	labelWords = strings.Fields("y label labels lab labs lbl lbls gnd gt truth target targets " +
		"class classes category categories digit idx1 classid labelid categoryid")
	formatWords  = strings.Fields("idx1 idx2 idx3 idx4 ubyte idx gz bz npy npz csv tsv txt mat")
	fillerWords  = strings.Fields("x image images img imgs fea features data dat pixels inputs samples batch set")
	maskWords    = strings.Fields("is in for mask flag split idx idxs ind inds index indexes indices")
	otherParts   = strings.Fields("extra unlabeled unlabelled unsupervised")
	versionWords = strings.Fields("clean noisy noise raw original orig inverted blurred rotated flipped augmented aug normalized " +
		"normalised norm scaled resized lr hr lowres highres input output mask masks gray grey color colour rgb binary copy backup old new")

	// data_batch_1, or train-00000-of-00004 and any checksum after it.
	shardPattern  = regexp.MustCompile(`(?i)(batch|part|shard|chunk|fold)[-_. ]?\d+|\d*-of[-_. ]?\d[^/]*`)
	paddedNumber  = regexp.MustCompile(`(^|[-_/])0\d{3,}(\.|$)`) // 0000.parquet
	versionNumber = regexp.MustCompile(`(?i)(\b|_)(v|version|seed|split|config|level)[-_]?\d|-of-`)
)

// PartOf tells which part a name such as x_train or t10k-images stands for.
func PartOf(name string) Part {
	for _, word := range slices.Backward(words(name)) {
		if part := partWords[word]; part != Whole {
			return part
		}
	}
	return Whole
}

// PartOfMask tells which part a name such as is_train, test_mask or trainIdx marks the members of. y_train marks none.
func PartOfMask(name string) Part {
	if slices.ContainsFunc(words(name), func(word string) bool { return partWords[word] == Whole && !slices.Contains(maskWords, word) }) {
		return Whole
	}
	return PartOf(name)
}

func hasWord(name string, among []string) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return slices.Contains(among, word) })
}

// lastKind finds the last word that says what something holds: data.labels holds labels, digit_images images.
func lastKind(name string) string {
	for _, word := range slices.Backward(words(name)) {
		if slices.Contains(imageWords, word) || slices.Contains(labelWords, word) {
			return word
		}
	}
	return ""
}

// OfImages recognises a name that is usual for images.
func OfImages(name string) bool { return slices.Contains(imageWords, lastKind(name)) }

// OfLabels recognises a name that is usual for labels.
func OfLabels(name string) bool {
	return slices.Contains(labelWords, lastKind(withoutSize(name))) && !OfCounts(name)
}

// OfOneClass recognises a name such as digit3, which is no name for labels where a file has it.
var OfOneClass = regexp.MustCompile(`(?i)(digit|class|category)[-_ ]?\d+(\.|$)`).MatchString

// OfCounts recognises a name such as nClass or classcounts.
func OfCounts(name string) bool {
	return hasWord(name, strings.Fields("n num count counts classcounts sizes weights"))
}

// OfClassNames recognises a name that is usual for the list of the classes' names.
func OfClassNames(name string) bool {
	return OfLabels(name) || hasWord(name, []string{"names", "classnames", "classlabels", "labelnames"})
}

// OfSplit recognises the name of a list that gives the part of each image.
var OfSplit = regexp.MustCompile(`(?i)(^|[./])(set|subset|split|partition)$`).MatchString

// OfIndex recognises the heading of a column that numbers or names the rows.
func OfIndex(name string) bool {
	return name == "" || name == "#" || !OfLabels(name) &&
		hasWord(name, strings.Fields("unnamed id imageid index idx row no nr file filename path"))
}

var tableSize = regexp.MustCompile(` \d+k? ?x ?\d+\b`)

// withoutSize drops the size from a name such as "labels 500x1.csv".
func withoutSize(name string) string { return tableSize.ReplaceAllString(name, "") }

// Family is what the names of a data set's files share: all but the part, the content, the format and the size.
func Family(name string) string {
	return strings.Join(slices.DeleteFunc(words(withoutSize(stem(name))), func(word string) bool {
		return partWords[word] != Whole || slices.Contains(imageWords, word) ||
			slices.Contains(labelWords, word) || slices.Contains(formatWords, word)
	}), " ")
}

// stem is a file's name without its ending. A number, as in train.3, is no ending.
func stem(name string) string {
	name = strings.TrimSuffix(path.Base(name), ".gz")
	if strings.Trim(path.Ext(name), "."+digits) == "" {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// isShard recognises the name of one piece of many.
func isShard(name string) bool {
	return shardPattern.MatchString(name) || paddedNumber.MatchString(name)
}

// Distinctions returns what tells each name from the others: its words that not all have, and that say nothing of
// a part, a shard or a format. That is its class or its configuration, or "".
func Distinctions(names []string) map[string]string {
	own, counts := map[string][]string{}, map[string]int{}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		bare := paddedNumber.ReplaceAllString(shardPattern.ReplaceAllString(name, "_"), "_")
		own[name] = slices.DeleteFunc(words(bare), func(word string) bool {
			return partWords[word] != Whole || slices.Contains(fillerWords, word) || slices.Contains(formatWords, word)
		})
		for _, word := range slices.Compact(slices.Sorted(slices.Values(own[name]))) {
			counts[word]++
		}
	}
	distinctions := map[string]string{}
	for name, words := range own {
		distinctions[name] = strings.Join(slices.DeleteFunc(words, func(word string) bool { return counts[word] == len(own) }), "_")
	}
	return distinctions
}

// areVersions reports whether what seem to be the classes of some paths are more likely versions of the same images.
func areVersions(classes, paths []string) bool {
	for class, own := range Distinctions(classes) {
		if hasWord(own, versionWords) || PartOf(class) > Train {
			return true
		}
	}
	return slices.ContainsFunc(paths, func(name string) bool { return versionNumber.MatchString(path.Base(name)) })
}

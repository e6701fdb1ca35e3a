package names

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Set is what the path of a file or variable that holds many images says of it, beside the others.
type Set struct {
	Path  string
	Part  Part
	Shard bool   // it is one piece of many
	Aside bool   // it is a part for neither training, validation nor testing, such as SVHN's "extra"
	Name  string // the words that are left, and that not all the others have: a class or a configuration
}

// Sets are the files of one folder or archive, or the variables of one file.
type Sets []Set

var (
	// data_batch_1, or train-00000-of-00004 and any checksum after it.
	shardPattern  = regexp.MustCompile(`(?i)(batch|part|shard|chunk|fold)[-_. ]?\d+|\d*-of[-_. ]?\d[^/]*`)
	paddedNumber  = regexp.MustCompile(`(^|[-_/])0\d{3,}\.`) // 0000.parquet
	versionNumber = regexp.MustCompile(`(?i)(\b|_)(v|version|seed|split|config|level)[-_]?\d`)

	otherParts   = strings.Fields("extra unlabeled unlabelled unsupervised")
	fillerWords  = strings.Fields("x image images img imgs fea features data dat pixels inputs samples batch set")
	versionWords = strings.Fields("clean noisy noise raw original orig inverted blurred rotated flipped augmented aug normalized " +
		"normalised norm scaled resized lr hr lowres highres input output mask masks gray grey color colour rgb binary copy backup old new")
)

// SetsOf reads the paths.
func SetsOf(paths []string) Sets {
	sets, own, counts := make(Sets, len(paths)), make([][]string, len(paths)), map[string]int{}
	for i, name := range paths {
		bare := paddedNumber.ReplaceAllString(shardPattern.ReplaceAllString(name, "_"), "_")
		sets[i] = Set{Path: name, Part: PartOf(name), Shard: bare != name}
		own[i] = slices.DeleteFunc(words(bare), func(word string) bool {
			return partWords[word] != Whole || slices.Contains(fillerWords, word) || slices.Contains(formatWords, word)
		})
		for _, word := range slices.Compact(slices.Sorted(slices.Values(own[i]))) {
			counts[word]++
		}
	}
	parted := map[string]bool{}
	for i := range sets {
		sets[i].Name = strings.Join(slices.DeleteFunc(own[i], func(word string) bool { return counts[word] == len(sets) }), "_")
		parted[sets[i].Name] = parted[sets[i].Name] || sets[i].Part != Whole
	}
	trains := sets.has(Train)
	for i, s := range sets {
		sets[i].Aside = trains && s.Part == Whole && (hasWord(s.Name, otherParts) || s.Shard && !parted[s.Name])
	}
	return sets
}

func (sets Sets) has(part Part) bool {
	return slices.ContainsFunc(sets, func(s Set) bool { return s.Part == part })
}

// HasShards reports whether any is one piece of many.
func (sets Sets) HasShards() bool {
	return slices.ContainsFunc(sets, func(s Set) bool { return s.Shard })
}

// OnlyNumberedShards reports whether no more than their numbers makes them shards. Single images are numbered so too.
func (sets Sets) OnlyNumberedShards() bool {
	return sets.HasShards() && !slices.ContainsFunc(sets, func(s Set) bool { return shardPattern.MatchString(s.Path) })
}

// Serial reports whether their names count from 0 or 1, as those of shards do.
func (sets Sets) Serial() bool {
	count := len(sets.Names())
	return sets.Numbered() && !slices.ContainsFunc(sets, func(s Set) bool {
		number, err := strconv.Atoi(s.Name)
		return err != nil || number > count
	})
}

// Parted reports whether each names its part, and those are a training part and another.
func (sets Sets) Parted() bool {
	return sets.has(Train) && !sets.has(Whole) && (sets.has(Test) || sets.has(Validation))
}

// Names returns the distinct names, in the order of their first sets.
func (sets Sets) Names() []string {
	var all []string
	seen := map[string]bool{}
	for _, s := range sets {
		if !seen[s.Name] {
			all, seen[s.Name] = append(all, s.Name), true
		}
	}
	return all
}

// AreOne reports whether they are only the parts and the shards of one data set. Beside a held-out part of the same
// name, one that names no part is for training: X, Xvalid and Xtest.
func (sets Sets) AreOne() bool {
	var count, whole [Test + 1]int
	for _, s := range sets {
		count[max(s.Part, Train)]++
		if !s.Shard {
			whole[max(s.Part, Train)]++
		}
	}
	if sets.Parted() && slices.Max(count[:]) == 1 {
		return true
	}
	for part := range count {
		if count[part] > 1 && whole[part] > 0 {
			return false
		}
	}
	return len(sets.Names()) == 1
}

// Numbered reports whether a number is all that tells their names apart.
func (sets Sets) Numbered() bool {
	return !slices.ContainsFunc(sets, func(s Set) bool { return s.Name == "" || leadingDigits(s.Name) < len(s.Name) })
}

// MayBeClasses reports whether each has a name, and none such as is given to a version of the same images.
func (sets Sets) MayBeClasses() bool {
	return len(sets.Names()) > 1 &&
		!slices.ContainsFunc(sets, func(s Set) bool {
			return s.Name == "" || s.Shard || hasWord(s.Name, versionWords) || versionNumber.MatchString(path.Base(s.Path))
		})
}

// AreConfigurations recognises files that make up whole data sets, each in its own folder or in its own shards.
func (sets Sets) AreConfigurations() bool {
	files := make([]string, len(sets))
	for i, s := range sets {
		files[i] = path.Base(s.Path)
	}
	bare := SetsOf(files)
	return len(sets.Names()) > 1 && (strings.Contains(sets[0].Path, "-of-") || bare.Parted() && len(bare.Names()) == 1)
}

// Levels picks the class and the group from the names that lead to an image, outermost first. The class is at a level
// from 1, and the group below it. A name such as character01 is only a number within the level above, so that goes with it.
func Levels(names []string, classLevel int) (class, group string) {
	last := min(max(classLevel, 1), len(names)) - 1
	first := last
	for first > 0 && strings.TrimRight(names[first], "0123456789") != names[first] {
		first--
	}
	if last+1 < len(names) && names[last+1] != "images" {
		group = names[last+1]
	}
	return strings.Join(names[first:last+1], "/"), group
}

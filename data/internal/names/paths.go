package names

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Layout finds the part, class and group of images in the names that lead to them: of folders, files or variables.
type Layout struct {
	Many       bool // each path holds many images, so that its last name is a level too
	Variables  bool // the last names have no endings
	InArchive  bool
	ClassLevel int // which level is the class, from 1; 0 if the user has not said

	Guess    func(format string, args ...any)
	Drop     func(path, reason string)
	Formerly func(reading string) bool // reports whether to keep a reading of release 0.1

	Depth    int  // how many levels were found, from the outermost class down
	Versions bool // the paths seem to be several data sets, or versions of one, and not its classes
}

// Place is where a file or variable stands in its data set.
type Place struct {
	Index        int // among the paths
	Path         string
	Part         Part
	Class, Group string

	levels []string // the names that have not been explained yet
}

// ClassesFrom begins each guess that says where the classes come from.
const ClassesFrom = "the classes come from "

// InClassFolder reports whether the class is one of the file's folders.
func (p Place) InClassFolder() bool { return p.Class != "" && p.inFolder(p.Class) }

func (p Place) inFolder(name string) bool {
	return strings.Contains("/"+path.Dir(p.Path)+"/", "/"+name+"/")
}

// Places returns those of the paths that belong to the data set, part by part.
func (l *Layout) Places(paths []string) []Place {
	l.Many = l.Many && len(paths) > 1
	places := make([]Place, len(paths))
	for i, name := range paths {
		levels := strings.Split(name, "/")
		if last := len(levels) - 1; !l.Many {
			levels = levels[:last]
		} else if !l.Variables {
			levels[last] = stem(name)
		}
		places[i] = Place{Index: i, Path: name, levels: levels}
	}
	places = l.findParts(l.withoutMasks(places))
	if l.Many {
		l.readLastNames(places)
	}
	var arranged []Place
	for part := Whole; part <= Test; part++ {
		members := where(places, func(p Place) bool { return p.Part == part })
		if len(members) == 0 {
			continue
		}
		members = l.findClasses(members, sharedLevels(places))
		// A held-out part may lie in one folder, such as "images" or "unknown", that is no training class.
		if first := members[0]; part > Train && first.InClassFolder() && len(classesOf(members)) == 1 &&
			len(classesOf(arranged)) > 1 && !slices.Contains(classesOf(arranged), first.Class) {
			l.Guess("the folder %s is no class, and only wraps its images", path.Dir(first.Path))
			members = l.findClassesInNames(members)
		}
		arranged = append(arranged, members...)
	}
	if classes := classesOf(arranged); l.Many && len(classes) > 1 {
		l.Versions = l.Versions || areVersions(classes, paths)
	}
	l.Versions = l.Versions && l.ClassLevel == 0
	return arranged
}

func where(places []Place, passes func(Place) bool) []Place {
	return slices.DeleteFunc(slices.Clone(places), func(p Place) bool { return !passes(p) })
}

func classesOf(places []Place) []string {
	classes := make([]string, len(places))
	for i, p := range places {
		classes[i] = p.Class
	}
	slices.Sort(classes)
	return slices.Compact(classes)
}

// withoutMasks passes over ETH-80's masks: a folder "maps" beside the images that they belong to.
func (l *Layout) withoutMasks(places []Place) []Place {
	occupied := map[string]bool{}
	for _, p := range places {
		occupied[path.Dir(p.Path)] = true
	}
	shared := sharedLevels(places)
	return slices.DeleteFunc(places, func(p Place) bool {
		folder := path.Dir(p.Path)
		mask := path.Base(folder) == "maps" && occupied[path.Dir(folder)] && (len(p.levels) > shared+1 || strings.HasSuffix(p.Path, "-map.png"))
		if mask {
			l.Guess("the masks in maps/ are passed over")
		}
		return mask
	})
}

// sharedLevels counts the leading names that wrap all the images.
func sharedLevels(places []Place) int {
	shared := places[0].levels
	for _, p := range places {
		depth := 0
		for depth < min(len(shared), len(p.levels)) && shared[depth] == p.levels[depth] {
			depth++
		}
		shared = shared[:depth]
	}
	return len(shared)
}

// level returns the name at a depth, or "".
func (p Place) level(depth int) string {
	if depth < 0 || depth >= len(p.levels) {
		return ""
	}
	return p.levels[depth]
}

// findParts looks for the first level whose names give a split, and takes it out of the paths.
func (l *Layout) findParts(places []Place) []Place {
	for depth := 0; slices.ContainsFunc(places, func(p Place) bool { return len(p.levels) > depth }); depth++ {
		counts := map[string]int{}
		for _, p := range places {
			counts[p.level(depth)]++
		}
		parts, classes := l.partsAmong(counts)
		if parts == nil {
			continue
		}
		l.Guess("the names give the training and test parts")
		var kept []Place
		for _, p := range places {
			if p.Part = parts[p.level(depth)]; p.Part == Whole {
				l.Drop(p.Path, "it is for neither training, validation nor testing")
			} else {
				kept = append(kept, p)
			}
		}
		says := func(p Place) Part { return PartOf(p.level(depth)) }
		slices.SortStableFunc(kept, func(a, b Place) int { return int(says(a) - says(b)) }) // X comes before X_train
		end := depth + 1
		if !slices.ContainsFunc(kept, func(p Place) bool { return PartOf(p.level(end)) != p.Part || l.Many && len(p.levels) == end+1 }) {
			end++ // unpacking often leaves train/train/ and test/test/
		}
		// Names above the parts are classes only where those hold pictures and no more folders, as in cat/train/1.png.
		deeper := !slices.ContainsFunc(kept, func(p Place) bool { return len(p.levels) == end })
		l.Versions = sharedLevels(kept) < depth && (l.Many && !l.Variables || deeper) || classes != nil && !l.Many && deeper
		for i, p := range kept {
			kept[i].levels = slices.Replace(p.levels, depth, end, strings.Fields(classes[p.level(depth)])...)
		}
		return kept
	}
	return places
}

// partsAmong returns the part that each name of a level stands for, or nil if they give no split: "train" alone may be a class.
// Where they give the classes too, as train_cats and test_dogs do, it returns those. counts says how many paths have each name.
func (l *Layout) partsAmong(counts map[string]int) (parts map[string]Part, classes map[string]string) {
	parts, classes = map[string]Part{}, Distinctions(slices.Collect(maps.Keys(counts)))
	var named [Test + 1][]string // the classes of each part
	var bare []string
	plainTrain := slices.ContainsFunc(slices.Collect(maps.Keys(counts)), func(n string) bool { return PartOf(n) == Train && !hasWord(n, otherParts) })
	for name := range counts {
		if parts[name] = PartOf(name); hasWord(name, []string{"va", "eval", "evaluation", "trainval"}) && l.Formerly(name+" is no part") {
			parts[name] = Whole
		}
		if l.Variables && plainTrain && hasWord(name, otherParts) { // training_unlabelled beside training
			parts[name] = Whole
		}
		if named[parts[name]] = append(named[parts[name]], classes[name]); parts[name] == Whole {
			bare = append(bare, name)
		}
	}
	trained, heldOut := named[Train] != nil, slices.Concat(named[Validation], named[Test])
	for name, own := range Distinctions(bare) {
		if own != "" && slices.Contains(heldOut, own) { // digit3 beside test3
			classes[name] = own
		}
	}
	var parted, aside, strays int
	for name, count := range counts {
		switch shard := l.Many && isShard(name); {
		case parts[name] != Whole:
			parted += count
		case l.Many && !trained && heldOut != nil && (shard || slices.Contains(heldOut, classes[name])), // X beside Xtest
			!l.Many && !trained && heldOut != nil && len(bare) == 1 && OfImages(name) && !l.Formerly(name+" is a class"),
			shard && trained && (slices.Contains(named[Train], classes[name]) || l.Formerly("every part but the held-out ones is trained on")):
			parts[name], named[Train], parted = Train, append(named[Train], classes[name]), parted+count
		case shard || hasWord(name, otherParts) || l.Variables && (OfImages(name) || PartOf(name) != Whole):
			aside += count
		default:
			strays += count
		}
	}
	split := named[Train] != nil && heldOut != nil || l.Many && (trained && aside > 0 || named[Validation] != nil && named[Test] != nil)
	if !split || strays > parted || strays > 0 && (l.Variables || l.Many && (!trained || heldOut == nil)) ||
		!l.Many && strays+aside > parted && l.Formerly("the folders of the parts are classes") {
		return nil, nil
	}
	several := func(classes []string) bool {
		return len(classes) > 1 && slices.Min(classes) != "" && slices.Min(classes) != slices.Max(classes)
	}
	if !several(named[Train]) || !several(named[Test]) && !several(named[Validation]) ||
		!l.Many && l.Formerly("the names of the parts give no classes") {
		classes = nil
	}
	return parts, classes
}

// readLastNames leaves of the last name of each path what may be a class. Paths that are then alike have to be pieces of one set.
func (l *Layout) readLastNames(places []Place) {
	lasts, paths, sizes := make([]string, len(places)), make([]string, len(places)), map[Part]int{}
	for i, p := range places {
		lasts[i], paths[i], sizes[p.Part] = p.level(len(p.levels)-1), p.Path, sizes[p.Part]+1
	}
	own, whole, firsts := Distinctions(lasts), Distinctions(paths), map[[2]string]string{}
	alike := !slices.ContainsFunc(lasts, func(name string) bool { return own[name] != "" })
	for i, p := range places {
		const few = 4
		switch last, name := len(p.levels)-1, lasts[i]; {
		case len(sizes) == len(places): // whatever else their names say, they are the parts of one set
			p.levels, l.Versions = nil, false
		case last < 0:
		case alike && (!paddedNumber.MatchString(name) || shardPattern.MatchString(name) || !l.Formerly("each numbered file is a class")):
			p.levels = p.levels[:last]
		case own[name] == "": // X beside X_noisy
			l.Versions = l.Versions || len(places) <= few && OfImages(name)
		case l.Variables || isShard(name) || p.Part != Whole && PartOf(name) == p.Part:
			p.levels[last] = own[name]
		}
		places[i] = p
		slot := [2]string{strconv.Itoa(int(p.Part)), strings.Join(p.levels, "/")}
		if first, taken := firsts[slot]; taken {
			shards := isShard(stem(first)) && isShard(stem(p.Path)) && whole[first] == whole[p.Path]
			l.Versions = l.Versions || !shards && (!IsNumber(whole[first]) || !IsNumber(whole[p.Path]))
		}
		firsts[slot] = p.Path
	}
}

// ethObject is the name of a folder in ETH-80's own archive, which has no level for the class.
var ethObject = regexp.MustCompile(`^(apple|car|cow|cup|dog|horse|pear|tomato)\d+$`)

// findClasses labels the places of one part, whose first depth levels only wrap them.
func (l *Layout) findClasses(places []Place, depth int) []Place {
	filed := where(places, func(p Place) bool { return len(p.levels) > depth })
	loose := where(places, func(p Place) bool { return len(p.levels) == depth })
	l.Versions = l.Versions || l.Many && len(filed) > 0 && len(loose) > 0
	if len(filed) < len(loose) {
		for _, p := range filed {
			l.Drop(p.Path, "it is in a sub-folder, unlike most of the images")
		}
		if l.Many {
			return loose
		}
		return l.findClassesInNames(loose)
	}
	for _, p := range loose {
		l.Drop(p.Path, "it is in no class's folder")
	}
	// A stray picture at the top, now left out, may have hidden a wrapping folder.
	if inner := sharedLevels(filed); len(loose) > 0 && inner > depth {
		return l.findClasses(filed, inner)
	}
	if l.Many && !l.Variables && l.ClassLevel == 0 && !slices.ContainsFunc(filed, func(p Place) bool { return p.level(depth) != stem(p.Path) }) {
		named := l.findClassesInNames(filed)
		if len(classesOf(named)) > 1 || named[0].Class != "" && l.Formerly("the files' names do not give their classes") {
			return named
		}
	}
	categories := map[string]bool{}
	eth := l.ClassLevel == 0 && !slices.ContainsFunc(filed, func(p Place) bool {
		categories[strings.TrimRight(p.levels[depth], digits)] = true
		return len(p.levels) != depth+1 || !ethObject.MatchString(p.levels[depth])
	}) && len(categories) > 1
	if strings.Contains("/"+filed[0].Path, "/"+filed[0].levels[depth]+"/") {
		l.Guess(ClassesFrom + "the names of the folders")
	} else {
		l.Guess(ClassesFrom + "the names: each file or variable is one (--labels none ignores that)")
	}
	for i, p := range filed {
		levels := p.levels[depth:]
		if eth {
			levels = []string{strings.TrimRight(levels[0], digits), levels[0]}
		}
		filed[i].Class, filed[i].Group = Levels(levels, l.ClassLevel)
		if group := filed[i].Group; group != "" && !p.inFolder(group) && l.Formerly("a file of many images is no group") {
			filed[i].Group = ""
		}
		l.Depth = max(l.Depth, len(levels))
		if filed[i].Group != "" && l.ClassLevel == 0 {
			l.Guess("the second level of names gives the groups (--class-level 2 makes them the classes)")
		}
	}
	return filed
}

// findClassesInNames labels places by how the names of their files begin, or else by the one folder that they are in.
func (l *Layout) findClassesInNames(places []Place) []Place {
	files := make([]string, len(places))
	for i, p := range places {
		files[i] = path.Base(p.Path)
	}
	classes := FileClasses(files)
	switch folder := path.Dir(places[0].Path); {
	case classes != nil:
		l.Depth = max(l.Depth, 1)
		l.Guess(ClassesFrom+"the names of the files: %s is in %q (--labels none ignores them)", files[0], classes[0])
	// An archive's one folder only wraps its files, but a folder's one sub-folder is a class.
	case folder != "." && path.Dir(folder) == "." && !l.InArchive && !OfImages(folder) && PartOf(folder) == Whole:
		classes = slices.Repeat([]string{folder}, len(places))
	default:
		classes = make([]string, len(places))
	}
	for i := range places {
		places[i].Class, places[i].Group = classes[i], ""
	}
	return places
}

// Levels picks the class and the group from the names that lead to an image, outermost first. The class is at a level
// from 1, and the group below it. A name such as character01 is only a number within the level above, so that goes with it.
func Levels(names []string, classLevel int) (class, group string) {
	last := min(max(classLevel, 1), len(names)) - 1
	first := max(last, 0)
	for first > 0 && strings.TrimRight(names[first], digits) != names[first] {
		first--
	}
	if last+1 < len(names) && names[last+1] != "images" {
		group = names[last+1]
	}
	return strings.Join(names[first:last+1], "/"), group
}

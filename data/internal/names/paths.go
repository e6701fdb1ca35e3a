package names

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Layout finds the part, class and group of each file of a data set in the names of its folders and its own.
type Layout struct {
	NoLabels, InArchive bool
	ClassLevel          int  // which level of names is the class, from 1; 0 if the user has not said
	Many                bool // each file holds many images, and so is a level too

	Guess    func(format string, args ...any)
	Drop     func(path, reason string)
	Formerly func(reading string) bool // reports whether to keep a reading of release 0.1

	Depth int // how many levels were found, from the outermost class down
}

// Place is where a file stands in its data set.
type Place struct {
	Index        int // among the paths
	Path         string
	Part         Part
	Class, Group string

	folders []string // those that have not been explained yet
}

// InClassFolder reports whether the class is one of the file's folders.
func (p Place) InClassFolder() bool {
	return p.Class != "" && strings.Contains("/"+path.Dir(p.Path)+"/", "/"+p.Class+"/")
}

// Places returns those of the files that belong to the data set, part by part.
func (l *Layout) Places(paths []string) []Place {
	images := make([]Place, len(paths))
	for i, name := range paths {
		folders := strings.Split(name, "/")
		images[i] = Place{Index: i, Path: name, folders: folders[:len(folders)-1]}
	}
	images = l.findParts(l.withoutMasks(images))
	var arranged []Place
	for _, part := range []Part{Whole, Train, Validation, Test} {
		members := slices.DeleteFunc(slices.Clone(images), func(p Place) bool { return p.Part != part })
		if len(members) == 0 {
			continue
		}
		members = l.findClasses(members, sharedFolders(images))
		if part > Train && onlyWrapped(members, arranged) {
			l.Guess("the folder %s is no class, and only wraps its images", path.Dir(members[0].Path))
			for i := range members {
				members[i].Class, members[i].Group = "", ""
			}
			members = l.findClassesInNames(members)
		}
		arranged = append(arranged, members...)
	}
	if l.Many && len(arranged) > 1 {
		l.classPerFile(arranged)
	}
	return arranged
}

// onlyWrapped reports whether a held-out part lies in one folder, such as "images" or "unknown", that is no training class.
func onlyWrapped(part []Place, before []Place) bool {
	otherClass := func(p Place) bool { return p.Class != part[0].Class }
	if len(part) == 0 || !part[0].InClassFolder() || slices.ContainsFunc(part, otherClass) {
		return false
	}
	classes := map[string]bool{}
	for _, f := range before {
		classes[f.Class] = true
	}
	return len(classes) > 1 && !classes[part[0].Class]
}

// withoutMasks passes over ETH-80's masks: a folder "maps" beside the images that they belong to.
func (l *Layout) withoutMasks(images []Place) []Place {
	occupied := map[string]bool{}
	for _, p := range images {
		occupied[path.Dir(p.Path)] = true
	}
	shared := sharedFolders(images)
	return slices.DeleteFunc(images, func(p Place) bool {
		folder := path.Dir(p.Path)
		mask := path.Base(folder) == "maps" && occupied[path.Dir(folder)] &&
			(len(p.folders) > shared+1 || strings.HasSuffix(p.Path, "-map.png"))
		if mask {
			l.Guess("the masks in maps/ are passed over")
		}
		return mask
	})
}

// sharedFolders counts the leading folders that wrap all the images.
func sharedFolders(images []Place) int {
	shared := images[0].folders
	for _, p := range images {
		depth := 0
		for depth < min(len(shared), len(p.folders)) && shared[depth] == p.folders[depth] {
			depth++
		}
		shared = shared[:depth]
	}
	return len(shared)
}

// findParts looks for the first level that has both a training and a test folder. "train" alone may be a class.
func (l *Layout) findParts(images []Place) []Place {
	parts := map[string]Part{}
	partAt := func(p Place, depth int) Part {
		if depth >= len(p.folders) {
			return Whole
		}
		if _, known := parts[p.folders[depth]]; !known {
			parts[p.folders[depth]] = PartOf(p.folders[depth])
		}
		return parts[p.folders[depth]]
	}
	for depth := 0; slices.ContainsFunc(images, func(p Place) bool { return len(p.folders) > depth }); depth++ {
		found, aside := map[Part]int{}, 0
		for _, p := range images {
			found[partAt(p, depth)]++
			if depth < len(p.folders) && slices.Contains(otherParts, strings.ToLower(p.folders[depth])) {
				aside++
			}
		}
		if found[Train] == 0 || found[Test]+found[Validation] == 0 || 2*(found[Whole]-aside) > len(images)-aside ||
			2*found[Whole] > len(images) && l.Formerly("the folders of the parts are classes") {
			continue
		}
		l.Guess("the folders give the training and test parts")
		// Unpacking often leaves train/train/ and test/test/.
		doubled := !slices.ContainsFunc(images, func(p Place) bool {
			return partAt(p, depth) != Whole && partAt(p, depth+1) != partAt(p, depth)
		})
		end := depth + 1
		if doubled {
			end++
		}
		var kept []Place
		for _, p := range images {
			p.Part = partAt(p, depth)
			if p.Part == Whole {
				l.Drop(p.Path, "it is in neither the training nor the test folder")
				continue
			}
			p.folders = slices.Delete(p.folders, depth, end)
			kept = append(kept, p)
		}
		return kept
	}
	return images
}

// ethObject is the name of a folder in ETH-80's own archive, which has no level for the class.
var ethObject = regexp.MustCompile(`^(apple|car|cow|cup|dog|horse|pear|tomato)\d+$`)

// findClasses labels the images of one part, whose first depth folders only wrap them.
func (l *Layout) findClasses(images []Place, depth int) []Place {
	loose := func(p Place) bool { return len(p.folders) == depth }
	filed := slices.DeleteFunc(slices.Clone(images), loose)
	if 2*len(filed) < len(images) {
		for _, p := range filed {
			l.Drop(p.Path, "it is in a sub-folder, unlike most of the images")
		}
		return l.findClassesInNames(slices.DeleteFunc(images, func(p Place) bool { return !loose(p) }))
	}
	for _, p := range images {
		if loose(p) {
			l.Drop(p.Path, "it is in no class's folder")
		}
	}
	// A stray picture at the top, now left out, may have hidden a wrapping folder.
	if inner := sharedFolders(filed); len(filed) < len(images) && inner > depth {
		return l.findClasses(filed, inner)
	}
	categories := map[string]bool{}
	eth := !slices.ContainsFunc(filed, func(p Place) bool {
		categories[strings.TrimRight(p.folders[depth], "0123456789")] = true
		return len(p.folders) != depth+1 || !ethObject.MatchString(p.folders[depth])
	}) && len(categories) > 1
	l.Guess("the classes come from the folders' names")
	for i, p := range filed {
		levels := p.folders[depth:]
		if l.Many && l.ClassLevel > 1 {
			levels = append(slices.Clip(levels), stem(p.Path))
		}
		filed[i].Class, filed[i].Group = Levels(levels, l.ClassLevel)
		l.Depth = max(l.Depth, len(levels))
		switch {
		case eth && l.ClassLevel == 0:
			filed[i].Class, filed[i].Group = strings.TrimRight(p.folders[depth], "0123456789"), p.folders[depth]
			l.Guess("the folders are ETH-80's objects: apple1 is a group in the class apple")
		case filed[i].Group != "" && l.ClassLevel == 0:
			l.Guess("the second level of folders gives the groups (--class-level 2 makes them the classes)")
		}
	}
	return filed
}

func (l *Layout) findClassesInNames(images []Place) []Place {
	files := make([]string, len(images))
	for i, p := range images {
		files[i] = path.Base(p.Path)
	}
	classes := FileClasses(files)
	switch p := images[0]; {
	case l.NoLabels:
		return images
	case classes != nil:
		l.Depth = max(l.Depth, 1)
		l.Guess("the classes come from the files' names: %s is in %q (--labels none ignores them)", files[0], classes[0])
	// An archive's one folder only wraps its files, but a folder's one sub-folder is a class.
	case len(p.folders) == 1 && !l.InArchive && p.Part == Whole && mayNameClass(p.folders[0]):
		classes = slices.Repeat(p.folders, len(images))
	default:
		return images
	}
	for i := range images {
		images[i].Class = classes[i]
	}
	return images
}

func mayNameClass(folder string) bool {
	return !OfImages(folder) && PartOf(folder) == Whole
}

// stem is a file's name without its ending. A number, as in train.3, is no ending.
func stem(name string) string {
	name = strings.TrimSuffix(path.Base(name), ".gz")
	if strings.Trim(path.Ext(name), ".0123456789") == "" {
		return name
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

// classPerFile reads the names of files of many images. They may give the parts, and the classes if nothing else has.
func (l *Layout) classPerFile(files []Place) {
	stems, sorted := make([]string, len(files)), false
	for i, f := range files {
		stems[i] = stem(f.Path)
		sorted = sorted || f.Class != files[0].Class && (PartOf(f.Class) == Whole || f.InClassFolder())
	}
	sets := SetsOf(stems)
	parted, oneSet := sets.Parted(), sets.AreOne()
	classes := !sorted && !l.NoLabels && !oneSet && (!sets.HasShards() || l.ClassLevel > 0)
	if classes && (parted || files[0].Class != "") && l.Formerly("the files' names do not give their classes") ||
		classes && files[0].Part != Whole && paddedNumber.MatchString(files[0].Path) && !l.Formerly("each shard is a class") {
		classes = false
	}
	for i, set := range sets {
		if parted && files[i].Part == Whole {
			files[i].Part = set.Part
		}
		if classes {
			files[i].Class, l.Depth = set.Path, max(l.Depth, 1)
			if set.Name != "" && (set.Part != Whole || set.Shard) {
				files[i].Class = set.Name
			}
			l.Guess("each file is a class (--labels none ignores that)")
		}
	}
}

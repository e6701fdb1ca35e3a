package ingest

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"kronoscope/data/internal/names"
)

// pathReader finds the part, class and group of each image in the names of its folders and its file.
type pathReader struct {
	*report
	noLabels  bool // Options.Labels is "none"
	inArchive bool
}

// nestedImage is an image file with those of its folders that have not been explained yet.
type nestedImage struct {
	imageFile
	folders []string
}

// arrange finds the part, class and group of each image from its folders or its name.
func (pr *pathReader) arrange(files []imageFile) []imageFile {
	images := make([]nestedImage, len(files))
	for i, file := range files {
		folders := strings.Split(file.Path, "/")
		images[i] = nestedImage{file, folders[:len(folders)-1]}
	}
	images = pr.findParts(pr.withoutMasks(images))
	var arranged []imageFile
	for _, part := range []names.Part{names.Whole, names.Train, names.Validation, names.Test} {
		members := slices.DeleteFunc(slices.Clone(images), func(p nestedImage) bool { return p.part != part })
		if len(members) == 0 {
			continue
		}
		members = pr.findClasses(members, sharedFolders(images))
		if part > names.Train && onlyWrapped(members, arranged) {
			pr.guess("the folder %s is no class, and only wraps its images", path.Dir(members[0].Path))
			for i := range members {
				members[i].label, members[i].group = "", ""
			}
			members = pr.findClassesInNames(members)
		}
		for _, p := range members {
			arranged = append(arranged, p.imageFile)
		}
	}
	return arranged
}

// onlyWrapped reports whether a held-out part lies in one folder, such as "images" or "unknown", that is no training class.
func onlyWrapped(part []nestedImage, before []imageFile) bool {
	otherClass := func(p nestedImage) bool { return p.label != part[0].label }
	if len(part) == 0 || !inClassFolder(part[0].imageFile) || slices.ContainsFunc(part, otherClass) {
		return false
	}
	classes := map[string]bool{}
	for _, f := range before {
		classes[f.label] = true
	}
	return len(classes) > 1 && !classes[part[0].label]
}

// withoutMasks passes over ETH-80's masks: a folder "maps" beside the images that they belong to.
func (pr *pathReader) withoutMasks(images []nestedImage) []nestedImage {
	occupied := map[string]bool{}
	for _, p := range images {
		occupied[path.Dir(p.Path)] = true
	}
	shared := sharedFolders(images)
	return slices.DeleteFunc(images, func(p nestedImage) bool {
		folder := path.Dir(p.Path)
		mask := path.Base(folder) == "maps" && occupied[path.Dir(folder)] &&
			(len(p.folders) > shared+1 || strings.HasSuffix(p.Path, "-map.png"))
		if mask {
			pr.guess("the masks in maps/ are passed over")
		}
		return mask
	})
}

// sharedFolders counts the leading folders that wrap all the images.
func sharedFolders(images []nestedImage) int {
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
func (pr *pathReader) findParts(images []nestedImage) []nestedImage {
	parts := map[string]names.Part{}
	partAt := func(p nestedImage, depth int) names.Part {
		if depth >= len(p.folders) {
			return names.Whole
		}
		if _, known := parts[p.folders[depth]]; !known {
			parts[p.folders[depth]] = names.PartOf(p.folders[depth])
		}
		return parts[p.folders[depth]]
	}
	for depth := 0; slices.ContainsFunc(images, func(p nestedImage) bool { return len(p.folders) > depth }); depth++ {
		found := map[names.Part]int{}
		for _, p := range images {
			found[partAt(p, depth)]++
		}
		if found[names.Train] == 0 || found[names.Test]+found[names.Validation] == 0 || 2*found[names.Whole] > len(images) {
			continue
		}
		pr.guess("the folders give the training and test parts")
		// Unpacking often leaves train/train/ and test/test/.
		doubled := !slices.ContainsFunc(images, func(p nestedImage) bool {
			return partAt(p, depth) != names.Whole && partAt(p, depth+1) != partAt(p, depth)
		})
		end := depth + 1
		if doubled {
			end++
		}
		var kept []nestedImage
		for _, p := range images {
			p.part = partAt(p, depth)
			if p.part == names.Whole {
				pr.drop(p.Path, "it is in neither the training nor the test folder")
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
func (pr *pathReader) findClasses(images []nestedImage, depth int) []nestedImage {
	loose := func(p nestedImage) bool { return len(p.folders) == depth }
	filed := slices.DeleteFunc(slices.Clone(images), loose)
	if 2*len(filed) < len(images) {
		for _, p := range filed {
			pr.drop(p.Path, "it is in a sub-folder, unlike most of the images")
		}
		return pr.findClassesInNames(slices.DeleteFunc(images, func(p nestedImage) bool { return !loose(p) }))
	}
	for _, p := range images {
		if loose(p) {
			pr.drop(p.Path, "it is in no class's folder")
		}
	}
	// A stray picture at the top, now left out, may have hidden a wrapping folder.
	if inner := sharedFolders(filed); len(filed) < len(images) && inner > depth {
		return pr.findClasses(filed, inner)
	}
	categories := map[string]bool{}
	eth := !slices.ContainsFunc(filed, func(p nestedImage) bool {
		categories[strings.TrimRight(p.folders[depth], "0123456789")] = true
		return len(p.folders) != depth+1 || !ethObject.MatchString(p.folders[depth])
	}) && len(categories) > 1
	pr.guess("the classes come from the folders' names")
	for i, p := range filed {
		filed[i].label = p.folders[depth]
		switch {
		case eth:
			filed[i].label, filed[i].group = strings.TrimRight(p.folders[depth], "0123456789"), p.folders[depth]
			pr.guess("the folders are ETH-80's objects: apple1 is a group in the class apple")
		case len(p.folders) > depth+1 && p.folders[depth+1] != "images":
			filed[i].group = p.folders[depth+1]
			pr.guess("the second level of folders gives the groups")
		}
	}
	return filed
}

func (pr *pathReader) findClassesInNames(images []nestedImage) []nestedImage {
	files := make([]string, len(images))
	for i, p := range images {
		files[i] = p.Name()
	}
	classes := names.FileClasses(files)
	switch p := images[0]; {
	case pr.noLabels:
		return images
	case classes != nil:
		pr.guess("the classes come from the files' names: %s is in %q (--labels none ignores them)", files[0], classes[0])
	// An archive's one folder only wraps its files, but a folder's one sub-folder is a class.
	case len(p.folders) == 1 && !pr.inArchive && p.part == names.Whole && mayNameClass(p.folders[0]):
		classes = slices.Repeat(p.folders, len(images))
	default:
		return images
	}
	for i := range images {
		images[i].label = classes[i]
	}
	return images
}

func mayNameClass(folder string) bool {
	return !names.OfImages(folder) && names.PartOf(folder) == names.Whole
}

// classPerFile makes a class of each file of many images, where neither folders nor names have sorted them.
func (pr *pathReader) classPerFile(images []imageFile) {
	if len(images) < 2 || slices.ContainsFunc(images, func(f imageFile) bool { return f.count < 2 || names.OfShard(f.Name()) }) {
		return
	}
	parts := make([]names.Part, len(images))
	for i, f := range images {
		parts[i] = names.PartOf(f.Name())
	}
	split := slices.Contains(parts, names.Train) && slices.Contains(parts, names.Test) && !slices.Contains(parts, names.Whole)
	unlabelled := !slices.ContainsFunc(images, func(f imageFile) bool { return f.label != "" })
	for i, f := range images {
		if split && f.part == names.Whole {
			images[i].part = parts[i]
		}
		if unlabelled && !split && !pr.noLabels {
			name := strings.TrimSuffix(f.Name(), ".gz")
			images[i].label = strings.TrimSuffix(name, path.Ext(name))
			pr.guess("each file is a class (--labels none ignores that)")
		}
	}
}

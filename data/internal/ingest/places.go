package ingest

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"kronoscope/data/internal/labelling"
	"kronoscope/data/internal/names"
)

// Image files, files of data and variables all get their part, class and group here, from their paths.

// layout returns what reads paths, and tells r what it finds. With many, each path holds many images.
func (lb *labeller) layout(r *report, many bool) *names.Layout {
	return &names.Layout{
		Many: many, InArchive: lb.opener.archiveDepth > 0, ClassLevel: lb.classLevel, Guess: r.guess, Drop: r.drop, Formerly: r.formerly,
	}
}

// arrange returns the places of the paths that belong to the data set, or asks which of several data sets to read.
func (lb *labeller) arrange(layout *names.Layout, paths []string) ([]names.Place, error) {
	places := layout.Places(paths)
	lb.depth = max(lb.depth, layout.Depth)
	if layout.Versions && (layout.Variables || !lb.formerly("all its files are pooled")) {
		return nil, whichSet(places, layout.Many)
	}
	return places, nil
}

func pathsOf(places []names.Place) (paths []string) {
	for _, place := range places {
		paths = append(paths, place.Path)
	}
	return paths
}

// whichSet asks which of several data sets to read. One of several paths goes by what their names share.
func whichSet(places []names.Place, many bool) error {
	var choices []string
	distinctions, sizes := names.Distinctions(pathsOf(places)), map[string]int{}
	for _, name := range distinctions {
		sizes[name]++
	}
	for _, place := range places {
		choice := place.Class
		if name := distinctions[place.Path]; many && (sizes[name] == 1 || name == "") {
			choice = place.Path
		} else if many {
			choice = name
		}
		if !slices.Contains(choices, choice) {
			choices = append(choices, choice)
		}
	}
	reason := "it holds several sets of images, " + listFirst(choices, 10, ", ") + " (--class-level 1 makes each a class)"
	return &AmbiguousError{reason, "variable", choices[:min(len(choices), 4)]}
}

// named returns the indices of the paths that a value of Options.Variable names: by a folder, a file, or what [whichSet] offers.
func named(paths []string, variable string) []int {
	if variable == "" {
		return nil
	}
	wanted := strings.Split(variable, ",")
	found := filter(steps(len(paths), 1), func(i int) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return strings.Contains("/"+paths[i]+"/", "/"+name+"/") })
	})
	if found != nil {
		return found
	}
	distinctions := names.Distinctions(paths)
	return filter(steps(len(paths), 1), func(i int) bool { return slices.Contains(wanted, distinctions[paths[i]]) })
}

// readPlaces reads the files or variables of one data set, and gives their images the parts and the classes of their places.
// With sets, each holds many images, which keep any labels of their own.
func (lb *labeller) readPlaces(places []names.Place, sets bool, read func(names.Place) ([]stack, error)) (all []stack, err error) {
	distinctions := names.Distinctions(pathsOf(places[:min(len(places), 1000)]))
	serial := !slices.ContainsFunc(places, func(p names.Place) bool { // they count from 0 or 1, as shards do
		number, err := strconv.Atoi(distinctions[p.Path])
		return err != nil || number > len(places)
	})
	for k, place := range places {
		guesses := len(lb.guesses)
		stacks, err := read(place)
		_, asks := errors.AsType[*AmbiguousError](err)
		// Sets of different classes have images of one size, and none has labels of several classes.
		unlike := err != nil && !asks && len(places) <= 2 || slices.ContainsFunc(stacks, func(s stack) bool {
			return len(all) > 0 && s.size != all[0].size || labelling.Count(s.labels) > 1 && !serial
		})
		switch {
		case sets && place.Class != "" && lb.classLevel == 0 && unlike && !lb.formerly("all its files are pooled"):
			return nil, whichSet(places, true)
		case err != nil:
			return nil, err
		case k >= len(partsInOrder): // the first guesses stand for all
			lb.guesses = lb.guesses[:min(guesses, len(lb.guesses))]
		}
		for i, s := range stacks {
			stacks[i].part = cmp.Or(place.Part, s.part)
			if s.labelled() && lb.classLevel == 0 && sets {
				lb.retract(names.ClassesFrom + "the names")
			} else if place.Class != "" {
				asClass(stacks[i:i+1], place.Class, place.Group)
			}
		}
		all = append(all, stacks...)
	}
	return all, nil
}

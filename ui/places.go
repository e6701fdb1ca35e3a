package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kronoscope/ui/internal/lesson"
	"kronoscope/ui/internal/tab"
	"kronoscope/ui/internal/tab/explain"
	"kronoscope/ui/internal/tab/explore"
	"kronoscope/ui/internal/tab/generate"
	"kronoscope/ui/internal/tab/play"
	"kronoscope/ui/internal/tab/train"
	"kronoscope/ui/internal/tab/try"
	"kronoscope/ui/internal/tab/upscale"
)

// tabKinds lists the tabs, in order. The last is on the bar only while its run is on show.
func tabKinds(taught *lesson.Pages) []tab.Kind {
	return []tab.Kind{
		train.Kind,
		tab.Paged("Understand", "See how the model works, and follow an image of your own through it.",
			append(slices.Insert(explain.Pages(&taught.Explain), 1, try.Kind(&taught.TryIt)), play.Pages(&taught.Playground)...)...),
		generate.Kind,
		train.Inspect,
		explore.Kind,
		upscale.Kind,
	}
}

// formerNames leads from what stored lessons and scripts call a place to its name.
var formerNames = map[string]string{
	"explain":               "understand-machine",
	"explain-machine":       "understand-machine",
	"explain-one-step":      "understand-one-step",
	"explain-energy":        "understand-energy",
	"explain-small-machine": "understand-small-machine",
	"try-it":                "understand-try-it",
	"compare":               "explore",
	"sweep":                 "explore",
}

// A location is a tab, or a page of one.
type location struct {
	name      string // as the command line spells it
	tab, page int    // the page is -1 for whichever is on show
}

// locations lists each tab, followed by its pages.
func locations() (all []location) {
	for i, k := range tabKinds(new(lesson.Pages)) {
		all = append(all, location{tabName(k.Title), i, -1})
		for j, page := range k.Pages {
			all = append(all, location{tabName(k.Title + " " + page.Title), i, j})
		}
	}
	return all
}

// Tabs lists the names of the window's tabs and of their pages.
func Tabs() (names []string) {
	for _, l := range locations() {
		names = append(names, l.name)
	}
	return names
}

// lessonPlaces lists where a lesson's step may turn.
func lessonPlaces() []string { return append(Tabs(), slices.Sorted(maps.Keys(formerNames))...) }

// tabName is a title as the command line spells it: "Try it" is "try-it".
func tabName(title string) string { return strings.ReplaceAll(strings.ToLower(title), " ", "-") }

// locate finds a tab or a page by its title or name. The first tab is "".
func locate(title string) (location, error) {
	name := tabName(title)
	for _, l := range locations() {
		if name == "" || l.name == name || l.name == formerNames[name] {
			return l, nil
		}
	}
	return location{}, fmt.Errorf("tab must be one of %s, not %q", strings.Join(Tabs(), ", "), title)
}

package compare

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/model/explore"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

// formatMetric writes the value of a criterion.
func formatMetric(by explore.Criterion, v float64) string {
	switch by {
	case explore.ByError:
		return fourPlaces(v)
	case explore.ByLikelihood:
		return strings.Replace(fmt.Sprintf("%.1f", v), "-", "−", 1)
	}
	return words.Percent(v)
}

// metricLines gives each metric of a group beside the untrained model's.
func metricLines(g explore.Group) []string {
	var lines []string
	for _, by := range explore.Criteria() {
		v := by.Of(g.Score)
		if v == nil {
			continue
		}
		line := fmt.Sprintf("Validation %s %s", by, formatMetric(by, *v))
		if untrained := by.Of(g.Untrained); untrained != nil {
			line += "; untrained " + formatMetric(by, *untrained)
		}
		lines = append(lines, line)
	}
	switch {
	case g.Bound:
		lines = append(lines, "The likelihood is a lower bound")
	case g.Doubt != "" && g.Likelihood != nil:
		lines = append(lines, "The likelihood cannot be trusted, and is probably too high")
	case g.Doubt != "":
		lines = append(lines, "It has no likelihood")
	}
	return lines
}

// notes end the map's caption: the defaults that differ between cells, and the ranking's cautions.
func (m SweepMap) notes(groups []explore.Group, derived []train.Setting) string {
	var lists []string
	for _, s := range derived {
		var values []string
		for _, g := range groups {
			value := s.To(g.Value(s)).Shown()
			if value != "" && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		lists = append(lists, s.Name+" "+strings.Join(values, ", "))
	}
	text := ""
	if lists != nil {
		text = ". Defaults that differ between cells: " + strings.Join(lists, "; ")
	}
	if cautions := m.Folder.Cautions(); len(cautions) > 0 {
		text += ".\n▲ " + strings.TrimSuffix(strings.Join(cautions, " "), ".")
	}
	return text
}

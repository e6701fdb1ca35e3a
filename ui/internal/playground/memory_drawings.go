package playground

import (
	"strings"

	"kronoscope/model/toy"
)

// drawings are the first patterns. Hebb's rule mixes up patterns that are alike, so no two of these agree in much more than half their pixels.
func drawings() []toy.Pattern {
	sheet := [padSide]string{
		"..........  ....##....  ..#....#..  ...#######  ##......##  ##########",
		".###..###.  ...####...  ...#..#...  ...#######  ###....###  ##########",
		".###..###.  ..######..  ..######..  ...##...##  .###..###.  #########.",
		".###..###.  .########.  .##.##.##.  ...##...##  ..######..  ########..",
		"..........  ##########  ##########  ...##...##  ...####...  #########.",
		"##......##  .##....##.  #.######.#  ...##...##  ...####...  ##########",
		"##......##  .##....##.  #.######.#  .####.####  ..######..  ##........",
		"###....###  .##.##.##.  #.#....#.#  #####.####  .###..###.  ##........",
		".########.  .##.##.##.  ...#..#...  #####.####  ###....###  ##........",
		"..######..  .##.##.##.  ..##..##..  .###...##.  ##......##  ##........",
	}
	patterns := make([]toy.Pattern, len(strings.Fields(sheet[0])))
	for _, line := range sheet {
		for i, row := range strings.Fields(line) {
			for _, mark := range row {
				patterns[i] = append(patterns[i], float32(strings.IndexRune(".#", mark)))
			}
		}
	}
	return patterns
}

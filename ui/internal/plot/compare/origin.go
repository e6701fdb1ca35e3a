package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kronoscope/data"
	"kronoscope/model/table"
	"kronoscope/model/train"
	"kronoscope/model/words"
)

// FindParents tells each branch among the rows what its parent is called there.
func FindParents(rows []Row) {
	for i, r := range rows {
		if r.Run == nil || r.Run.Branch == nil || len(r.Run.Branch.Curves) == 0 || len(r.Run.Branch.Curves[0]) == 0 {
			continue
		}
		// A point has the seconds of training to the nanosecond, so only a run and its branches share one.
		curve := r.Run.Branch.Curves[0]
		last := curve[len(curve)-1]
		parent := slices.IndexFunc(rows, func(other Row) bool {
			return other.Run != nil && other.Run.Start == r.Run.Start && slices.Contains(other.Run.Curve, last) &&
				!inherits(other.Run, last)
		})
		if parent >= 0 {
			rows[i].Parent = rows[parent].Title()
		}
	}
}

// inherits reports whether a run has a point from its parent, and did not make it.
func inherits(r *train.Run, p train.Point) bool {
	return r.Branch != nil && len(r.Branch.Curves) > 0 && slices.Contains(r.Branch.Curves[0], p)
}

func branchedFrom(r Row) table.Cell {
	b := r.Run.Branch
	if b == nil {
		return table.Cell{}
	}
	return table.Word(fmt.Sprintf("%s, at epoch %s", cmp.Or(r.Parent, b.Parent, "a run that is not kept"), words.Epoch(b.Epoch)))
}

// split says how a run's images were divided.
func split(r Row) table.Cell {
	for _, s := range data.Table() {
		if value := s.Get(r.Run.Data.Source); s.Stage == data.Splitting && value != "" {
			return table.Word(strings.ReplaceAll(s.Name, "-", " ") + " " + value)
		}
	}
	return table.Word("usual")
}

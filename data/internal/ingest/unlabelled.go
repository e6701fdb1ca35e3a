package ingest

import (
	"slices"
	"strconv"
)

// blankMinusOnes takes a label of −1 for none, where the others count from 0 and make two classes or more.
func (r *report) blankMinusOnes(stacks []stack) {
	var none, zero, more bool
	for _, s := range stacks {
		for _, label := range s.labels {
			number, err := strconv.Atoi(label)
			if label != "" && (err != nil || number < -1) {
				return
			}
			none, zero, more = none || number == -1, zero || number == 0 && err == nil, more || number > 0
		}
	}
	if !none || !zero || !more || r.formerly("a label of -1 is a class") {
		return
	}
	r.guess("a label of -1 is taken to mean that the class is not known")
	for _, s := range stacks {
		for i, label := range s.labels {
			if label == "-1" {
				s.labels[i] = ""
			}
		}
	}
}

// settleUnlabelled decides whether training images that lack a label are kept. They are if some other has one.
func (r *report) settleUnlabelled(stacks []stack) {
	r.blankMinusOnes(stacks)
	var with, without bool
	for _, s := range filter(stacks, stack.trains) {
		with = with || slices.ContainsFunc(s.labels, func(label string) bool { return label != "" })
		without = without || slices.Contains(s.labels, "")
	}
	r.keepsUnlabelled = with && without && !r.formerly("images without a label are left out")
}

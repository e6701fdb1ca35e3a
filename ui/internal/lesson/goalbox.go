package lesson

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"kronoscope/ui/internal/control"
)

// goalBox says how the run on show stands against the step's goal.
type goalBox struct {
	content *control.Card
	Status  *control.Text
	Parts   *widget.Label
	HandIn  *control.Button
}

func newGoalBox(help *control.Help, handIn func()) *goalBox {
	b := &goalBox{Status: control.NewText(""), Parts: &widget.Label{Wrapping: fyne.TextWrapWord}}
	b.Status.Bold, b.Status.Ems = true, 8
	b.HandIn = control.NewButton("Hand in…", nil, handIn)
	button := help.On(b.HandIn, "Save one file for your teacher, with your name and a run for each goal: the last that met it.")
	top := container.NewBorder(nil, nil, nil, button, control.Pad(8, 0, b.Status))
	b.content = control.NewCard(control.Pad(2, 4, control.Column(0, top, b.Parts)))
	b.content.Colour = control.ColourNotice
	b.content.Hide()
	return b
}

// update reports whether the box has come or gone.
func (b *goalBox) update(r *Runner) bool {
	step := r.Step()
	moved := control.SetVisible(b.content, step != nil && step.Goal != nil)
	if !b.content.Visible() {
		return moved
	}
	status, verdict := "Goal: not met yet", r.Verdict()
	if verdict.Met {
		status = "✓ Goal met"
	} else if r.Work()[r.Index()].Met {
		status = "✓ Met earlier"
	}
	b.Status.Set(status)
	text := describe(step, verdict)
	if text != b.Parts.Text {
		b.Parts.SetText(text)
	}
	return moved
}

func describe(step *Step, v Verdict) string {
	switch {
	case v.Unfit != "":
		return "This run does not count: " + v.Unfit + "."
	case v.Readings == nil:
		return strings.ReplaceAll(step.GoalText(), " and ", "\n")
	}
	var lines []string
	for _, r := range v.Readings {
		mark := "✗"
		if r.Met {
			mark = "✓"
		}
		lines = append(lines, fmt.Sprintf("%s %s %s, needs %s", mark, r.Label, r.Text, r.Needs))
	}
	return strings.Join(lines, "\n")
}

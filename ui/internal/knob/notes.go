package knob

import (
	"fmt"

	"kronoscope/model/train"
	"kronoscope/ui/internal/picture"
)

// notes say under a knob what its value comes to, where the number alone does not. An empty one is hidden.
var notes = map[string]func(*train.Run) string{
	"lr": func(r *train.Run) string {
		if r.Settings.Schedule == "constant" {
			return ""
		}
		return picture.Number(r.Rate(), 2) + " in effect, on the " + r.Settings.Schedule + " schedule"
	},
	"generative": func(r *train.Run) string {
		if r.Settings.Generative == 0 {
			return "it only classifies"
		}
		return "it also reconstructs and draws"
	},
	"sparsity": func(r *train.Run) string {
		if r.Settings.Sparsity == 0 {
			return "off: units are as busy as they like"
		}
		return fmt.Sprintf("each unit on for %.3g%% of images", 100*r.Settings.Sparsity)
	},
	"gain-cap": func(r *train.Run) string {
		switch limit := r.Settings.GainCap; {
		case limit == 0:
			return "off; 0.999 lets it draw samples"
		case limit >= 1:
			return "too high to keep it a distribution"
		}
		return "it stays a distribution"
	},
}

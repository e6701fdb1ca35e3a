package train

import "kronoscope/model"

// LikelihoodPoint is the likelihood of held-out images at one step of a run. It costs
// too much for the trainer to measure, so whoever wants it measures a snapshot.
type LikelihoodPoint struct {
	Step  int64   `json:"step"`
	Epoch float64 `json:"epoch"`
	// Changes counts those of the run that had been made, since one may alter the model between steps.
	Changes int `json:"changes"`
	model.Likelihood
}

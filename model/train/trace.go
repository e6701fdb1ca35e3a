package train

import "kronoscope/model"

// TraceStep is [Trainer.Step], and returns all that the step did, or nil if the
// run has none left. To look ahead without moving a run, [Resume] a snapshot of it.
func (t *Trainer) TraceStep() *model.Trace {
	if t.run.Seen >= t.end() {
		return nil
	}
	trace := t.learner.TraceNextStep()
	t.Step()
	return trace
}

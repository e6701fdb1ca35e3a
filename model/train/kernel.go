package train

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/model"
	"kronoscope/model/internal/kernel"
)

// CheckKernel says what is wrong with KRONOSCOPE_KERNEL, if it names vector code
// that this processor cannot run. Training would then use the best that it can.
func CheckKernel() error { return kernel.Check() }

// roundings lists the changes to how training rounds, in order. Each says which models it touches.
var roundings = []struct {
	touches func(model.Shape) bool
	what    string
}{
	{model.Shape.Predicts, "sums a classifier's hidden units"},
}

// KernelWarning says why a replay of the run on this processor and in this release may
// differ from it, or is empty if no reason is known.
func (r *Run) KernelWarning() string {
	for i, change := range roundings {
		if i >= r.Arithmetic && r.Step > 0 && change.touches(r.Shape()) {
			return "the run was begun by an earlier release, and this one " + change.what +
				" in a quicker way that rounds differently: the weights will differ, at first only in their last digits"
		}
	}
	if r.Kernel == "" || r.Kernel == kernel.Name() {
		return ""
	}
	warning := fmt.Sprintf("the run was trained with the %s kernel, and this is %s: each rounds in its own way, so the weights will differ",
		r.Kernel, kernel.Name())
	if slices.Contains(kernel.Available(), r.Kernel) {
		warning += fmt.Sprintf("; set %s=%s for the same bits", kernel.Variable, r.Kernel)
	}
	return warning
}

// noteKernel records that the kernel in use is about to take a step.
func (r *Run) noteKernel() {
	switch {
	case r.Step == 0:
		r.Kernel, r.Arithmetic = kernel.Name(), len(roundings)
	case r.Kernel != "" && !strings.HasSuffix(r.Kernel, kernel.Name()):
		r.Kernel += "+" + kernel.Name()
	}
}

package train

import (
	"fmt"
	"slices"
	"strings"

	"kronoscope/model/internal/kernel"
)

// CheckKernel says what is wrong with KRONOSCOPE_KERNEL, if it names vector code
// that this processor cannot run. Training would then use the best that it can.
func CheckKernel() error { return kernel.Check() }

// KernelWarning says why a replay of the run on this processor may differ from it,
// or is empty if no reason is known.
func (r *Run) KernelWarning() string {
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
		r.Kernel = kernel.Name()
	case r.Kernel != "" && !strings.HasSuffix(r.Kernel, kernel.Name()):
		r.Kernel += "+" + kernel.Name()
	}
}

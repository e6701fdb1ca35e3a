package train

import (
	"strings"

	"kronoscope/model/internal/kernel"
)

// CheckKernel says what is wrong with KRONOSCOPE_KERNEL, if it names vector code
// that this processor cannot run. Training would then use the best that it can.
func CheckKernel() error { return kernel.Check() }

// noteKernel records that the kernel in use is about to take a step.
func (r *Run) noteKernel() {
	switch {
	case r.Step == 0:
		r.Kernel = kernel.Name()
	case r.Kernel != "" && !strings.HasSuffix(r.Kernel, kernel.Name()):
		r.Kernel += "+" + kernel.Name()
	}
}

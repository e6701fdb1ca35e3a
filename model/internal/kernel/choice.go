package kernel

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"
)

// Variable is the environment variable that forces a kernel.
const Variable = "KRONOSCOPE_KERNEL"

type kernel struct {
	name      string
	lanes     int // floats in a vector; 0 for portable Go
	supported bool
}

// kernels lists the slowest first.
var kernels = []kernel{
	{"go", 0, true},
	{"neon", 4, runtime.GOARCH == "arm64"},
	{"avx2", 8, hasAVX2},
	{"avx512", 16, hasAVX2 && cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL},
}

var hasAVX2 = runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 &&
	cpu.X86.HasPOPCNT

// The kernel in use.
var (
	current string
	lanes   int
	wide    bool //nolint:unused // the x86 assembly reads it, to choose AVX-512
)

func init() {
	if Use(os.Getenv(Variable)) != nil {
		useFastest(agreesWithPortable)
	}
}

// useFastest chooses the fastest kernel that runs here and can be trusted.
func useFastest(trusted func(kernel) bool) {
	for _, k := range slices.Backward(kernels) {
		if k.supported && (k.lanes == 0 || trusted(k)) {
			k.use()
			return
		}
	}
}

func (k kernel) use() { current, lanes, wide = k.name, k.lanes, k.lanes == 16 }

// Name returns the kernel in use.
func Name() string { return current }

// Available lists the kernels that this processor can run, slowest first.
func Available() []string {
	var names []string
	for _, k := range kernels {
		if k.supported {
			names = append(names, k.name)
		}
	}
	return names
}

// Use switches the whole process to the named kernel. No operation may be running meanwhile.
func Use(name string) error {
	k, err := find(name)
	if err == nil {
		k.use()
	}
	return err
}

// Check reports a KRONOSCOPE_KERNEL that cannot be honoured.
func Check() error {
	if name := os.Getenv(Variable); name != "" {
		if _, err := find(name); err != nil {
			return fmt.Errorf("%s: %w", Variable, err)
		}
	}
	return nil
}

func find(name string) (kernel, error) {
	i := slices.IndexFunc(kernels, func(k kernel) bool { return k.name == name })
	choices := strings.Join(Available(), ", ")
	switch {
	case i < 0:
		return kernel{}, fmt.Errorf("there is no kernel %q; choose one of %s", name, choices)
	case !kernels[i].supported:
		return kernel{}, fmt.Errorf("this processor cannot run the %s kernel; choose one of %s", name, choices)
	}
	return kernels[i], nil
}

package kernel

import (
	"fmt"
	"os"
)

// Name returns the kernel in use.
func Name() string { return "go" }

// Available lists the kernels that this processor can run.
func Available() []string { return []string{"go"} }

// Use switches to the named kernel.
func Use(name string) error {
	if name != "go" {
		return fmt.Errorf("there is no kernel %q; choose go", name)
	}
	return nil
}

// Check reports a KRONOSCOPE_KERNEL that cannot be honoured.
func Check() error {
	if name := os.Getenv("KRONOSCOPE_KERNEL"); name != "" {
		return Use(name)
	}
	return nil
}

// Command init is the emulated machine's only process: it runs the tests and switches off.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/cpu"
)

func main() {
	if err := syscall.Mount("dev", "/dev", "devtmpfs", 0, ""); err != nil {
		log.Fatal(err)
	}
	// The kernel's log reaches the serial port at once, so switching off loses none of it.
	console, err := os.OpenFile("/dev/kmsg", os.O_WRONLY, 0)
	if err != nil {
		log.Fatal(err)
	}
	if !cpu.X86.HasAVX512BW {
		log.Fatal("the emulated processor has no AVX-512")
	}
	pattern, err := os.ReadFile("/pattern")
	if err != nil {
		log.Fatal(err)
	}
	// The other kernels are quicker to test natively.
	tests := exec.Command("/package.test", "-test.v", "-test.run="+string(pattern), "-test.skip=/^(go|avx2)$|/./^(go|avx2)$")
	tests.Env = []string{"KRONOSCOPE_KERNEL=avx512"}
	output, _ := tests.StdoutPipe()
	tests.Stderr = tests.Stdout
	err = tests.Start()
	if err == nil {
		for lines := bufio.NewScanner(output); lines.Scan(); {
			fmt.Fprintf(console, "<1>%s\n", lines.Text())
		}
		err = tests.Wait()
	}
	fmt.Fprintf(console, "<1>tests ended with error: %v\n", err)
	log.Fatal(syscall.Reboot(syscall.LINUX_REBOOT_CMD_POWER_OFF))
}

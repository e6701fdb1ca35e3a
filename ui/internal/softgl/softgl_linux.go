package softgl

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// threads lists this process's threads whose names pass a test.
func threads(named func(string) bool) (ids []int) {
	files, _ := filepath.Glob("/proc/self/task/*/comm") // the pattern is well formed
	for _, file := range files {
		name, _ := os.ReadFile(file) // a thread may have ended
		if id, err := strconv.Atoi(filepath.Base(filepath.Dir(file))); err == nil && named(string(name)) {
			ids = append(ids, id)
		}
	}
	return ids
}

func shaders() []int {
	return threads(func(name string) bool { return strings.HasPrefix(name, "llvmpipe") })
}

// InUse reports whether Mesa's software renderer has started in this process. It does so with
// the first OpenGL context.
func InUse() bool { return len(shaders()) > 0 }

// FavourDrawing puts the window's frames before the work behind them, as far as the system allows.
func FavourDrawing() {
	lowerBackground()
	spreadShaders()
}

// lowerBackground lowers the priority of all Go's threads but the main one. Later ones inherit it,
// since Go starts none from a locked thread, as the main one is.
func lowerBackground() {
	// Any lower, and other programs could hold up the garbage collector, and with it the window.
	const nicer = 10
	own, _ := os.ReadFile("/proc/self/comm")
	raw, err := unix.Getpriority(unix.PRIO_PROCESS, os.Getpid()) // 20 less the niceness
	if err != nil {
		return
	}
	for _, id := range threads(func(name string) bool { return name == string(own) }) {
		if id != os.Getpid() {
			_ = unix.Setpriority(unix.PRIO_PROCESS, id, 20-raw+nicer)
		}
	}
}

// spreadShaders deals the cores out among the renderer's threads. With no core idle, the system
// would often wake two on the same one, and leave another to the training.
func spreadShaders() {
	var allowed unix.CPUSet
	ids := shaders()
	if unix.SchedGetaffinity(0, &allowed) != nil || len(ids) == 0 {
		return
	}
	shares := make([]unix.CPUSet, min(len(ids), allowed.Count()))
	for core, dealt := 0, 0; dealt < allowed.Count(); core++ {
		if allowed.IsSet(core) {
			shares[dealt%len(shares)].Set(core)
			dealt++
		}
	}
	for i, id := range ids {
		_ = unix.SchedSetaffinity(id, &shares[i%len(shares)])
	}
}

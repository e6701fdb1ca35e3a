package data

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

// A partial file holds an output until that is whole. Its name holds the machine, the process and a random
// number, so that those of a killed process can be cleared. The dot hides it from people, and from our own readers.
const partialName = ".kronoscope-%08x-%d-%016x.partial"

// abandonedAfter is how long a file may lie unchanged, when we cannot tell whether its process still runs.
const abandonedAfter = 24 * time.Hour

var (
	machine = sync.OnceValue(func() uint32 {
		name, _ := os.Hostname() // without one, all machines count as the same
		return crc32.ChecksumIEEE([]byte(name))
	})
	cleared sync.Map // the folders that this process has looked through
)

// createPartial opens a new partial file in folder, with the mode that the umask gives.
// The first call for a folder clears its leftovers.
func createPartial(folder string) (*os.File, error) {
	if _, done := cleared.LoadOrStore(folder, true); !done {
		clearLeftovers(folder)
	}
	name := fmt.Sprintf(partialName, machine(), os.Getpid(), rand.Uint64())
	file, err := os.OpenFile(filepath.Join(folder, name), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, cause.Err // the temporary name would only puzzle
	}
	return file, err
}

// clearLeftovers spares the files of running processes, such as the other shards of a sweep.
func clearLeftovers(folder string) {
	entries, _ := os.ReadDir(folder) // a folder can be writable and not readable
	for _, entry := range entries {
		var (
			host    uint32
			process int
			random  uint64
		)
		if _, err := fmt.Sscanf(entry.Name(), partialName, &host, &process, &random); err != nil {
			continue
		}
		info, err := entry.Info()
		if host == machine() && hasEnded(process) || err == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.Remove(filepath.Join(folder, entry.Name())) // it is only a leftover
		}
	}
}

func hasEnded(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil { // only Windows says so here
		return true
	}
	defer process.Release() //nolint:errcheck // there is nothing to be done about it
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}

package softgl

import (
	"os"
	"runtime"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

func init() { runtime.LockOSThread() } // as Fyne does

// thread starts a thread of that name, which lasts as long as the test.
func thread(t *testing.T, name string) (id int) {
	var named sync.WaitGroup
	named.Add(1)
	go func() {
		runtime.LockOSThread()
		id = unix.Gettid()
		if name != "" {
			_ = os.WriteFile("/proc/thread-self/comm", []byte(name), 0) // InUse tells if it failed
		}
		named.Done()
		<-t.Context().Done()
	}()
	named.Wait()
	return id
}

func niceness(t *testing.T, id int) int {
	raw, err := unix.Getpriority(unix.PRIO_PROCESS, id)
	if err != nil {
		t.Fatal(err)
	}
	return 20 - raw
}

func TestOnlyTheBackgroundGivesWay(t *testing.T) {
	if InUse() {
		t.Fatal("the renderer is in use before it has started")
	}
	first, second, worker := thread(t, "llvmpipe-0"), thread(t, "llvmpipe-1"), thread(t, "")
	if !InUse() {
		t.Fatal("the renderer is not noticed")
	}
	var all, a, b unix.CPUSet
	_ = unix.SchedGetaffinity(0, &all)
	usual := niceness(t, os.Getpid())
	FavourDrawing()

	lower := min(usual+10, 19)
	want := map[int]int{os.Getpid(): usual, first: usual, second: usual, worker: lower, thread(t, ""): lower}
	for id, nice := range want {
		if got := niceness(t, id); got != nice {
			t.Errorf("thread %d has niceness %d, want %d", id, got, nice)
		}
	}
	_, _ = unix.SchedGetaffinity(first, &a), unix.SchedGetaffinity(second, &b)
	if a.Count()+b.Count() != max(all.Count(), 2) || all.Count() > 1 && a == b {
		t.Errorf("of %d cores, the renderer's threads have %d and %d", all.Count(), a.Count(), b.Count())
	}
}

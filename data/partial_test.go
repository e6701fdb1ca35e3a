package data

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyAbandonedFilesAreCleared(t *testing.T) {
	ended := exec.Command(os.Args[0], "-test.run=^$")
	if err := ended.Run(); err != nil {
		t.Fatal(err)
	}
	folder, now, longAgo := t.TempDir(), time.Now(), time.Now().Add(-2*abandonedAfter)
	files := []struct {
		name    string
		changed time.Time
		stays   bool
	}{
		{fmt.Sprintf(partialName, machine(), ended.Process.Pid, 1), now, false},
		{fmt.Sprintf(partialName, machine(), os.Getpid(), 2), now, true},
		{fmt.Sprintf(partialName, machine()+1, ended.Process.Pid, 3), now, true},
		{fmt.Sprintf(partialName, machine()+1, ended.Process.Pid, 4), longAgo, false},
		{".kronoscope-notes.partial", longAgo, true},
	}
	for _, f := range files {
		path := filepath.Join(folder, f.name)
		if os.WriteFile(path, nil, 0o600) != nil || os.Chtimes(path, f.changed, f.changed) != nil {
			t.Fatal("cannot make", path)
		}
	}
	file, err := createPartial(folder)
	if err != nil {
		t.Fatal(err)
	}
	file.Close()
	for _, f := range files {
		if _, err := os.Stat(filepath.Join(folder, f.name)); (err == nil) != f.stays {
			t.Errorf("%s should stay: %v; got %v", f.name, f.stays, err)
		}
	}
}

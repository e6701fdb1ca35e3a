//go:build unix

package data

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestANewFileFollowsTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	for mask, want := range map[int]fs.FileMode{0o077: 0o600, 0o002: 0o664} {
		path := filepath.Join(t.TempDir(), "file")
		for _, mask := range []int{mask, 0o022} {
			syscall.Umask(mask)
			if err := ReplaceFile(path, strings.NewReader("text")); err != nil {
				t.Fatal(err)
			}
			if info, _ := os.Stat(path); info.Mode() != want {
				t.Errorf("under umask %o the mode is %v, want %v", mask, info.Mode(), want)
			}
		}
	}
}

func TestAFileIsWrittenThroughItsLinks(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("disk/inner", 0o700); err != nil {
		t.Fatal(err)
	}
	links := map[string]string{"near": "disk/inner", "disk/inner/link": "../file", "out": "near/link", "circle": "circle"}
	for link, target := range links {
		if err := os.Symlink(target, link); err != nil {
			t.Fatal(err)
		}
	}
	for _, text := range []string{"new", "replaced"} {
		err := ReplaceFile("out", strings.NewReader(text))
		got, _ := os.ReadFile("disk/file")
		if target, _ := os.Readlink("out"); err != nil || string(got) != text || target == "" {
			t.Errorf("the file holds %q, and the link leads to %q (%v)", got, target, err)
		}
	}
	if CheckWritable("circle") == nil {
		t.Error("a link to itself is writable")
	}
}

package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func eachGoFile(t *testing.T, do func(path string)) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case strings.HasPrefix(entry.Name(), "_") && entry.IsDir(): // as the go command does
			return fs.SkipDir
		case strings.HasSuffix(path, ".go"):
			do(path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheArchitectureListsEveryPackage(t *testing.T) {
	page, err := os.ReadFile(filepath.Join("docs", "architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	missing := map[string]bool{}
	eachGoFile(t, func(path string) {
		folder := filepath.Dir(path)
		if folder != "." && !strings.Contains(folder, "testdata") && !regexp.MustCompile("[`/]"+filepath.Base(folder)+"`").Match(page) {
			missing[folder] = true
		}
	})
	for folder := range missing {
		t.Errorf("docs/architecture.md does not list %s", folder)
	}
}

package data

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func TestSafeNames(t *testing.T) {
	for text, want := range map[string]string{
		"Ärmel 猫":                 "Ärmel 猫",
		"T-shirt/top":             "T-shirt_top",
		`a<b>c:d"e\f|g?h*` + "\n": "a_b_c_d_e_f_g_h__",
		"..":                      "_",
		"":                        "_",
		" etc. ":                  "etc",
		"aux":                     "_aux",
		"Com1.png":                "_Com1.png",
		"console":                 "console",
		strings.Repeat("猫", 100):  strings.Repeat("猫", 66),
	} {
		if got := SafeName(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAFailedReplacementLeavesTheFileAndNothingElse(t *testing.T) {
	path, broken := filepath.Join(t.TempDir(), "kept.txt"), errors.New("broken")
	first := ReplaceFile(path, strings.NewReader("old"))
	second := ReplaceFile(path, io.MultiReader(strings.NewReader("new"), iotest.ErrReader(broken)))
	text, _ := os.ReadFile(path)
	files, _ := os.ReadDir(filepath.Dir(path))
	if first != nil || !errors.Is(second, broken) || string(text) != "old" || len(files) != 1 {
		t.Errorf("%v, then %v, left %q among %v", first, second, text, files)
	}
}

// On Windows the first attempts fail.
func TestAFileIsReplacedOnceItsReaderLetsGo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "results.csv")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	reader, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	time.AfterFunc(100*time.Millisecond, func() { reader.Close() })
	err = ReplaceFile(path, strings.NewReader("new"))
	if text, _ := os.ReadFile(path); err != nil || string(text) != "new" {
		t.Errorf("%q, %v", text, err)
	}
}

func TestANumberIsNoFormula(t *testing.T) {
	for _, text := range []string{"-1", "+1", "-0.5", "-1e-3", "cat"} {
		if got := SpreadsheetText(text); got != text {
			t.Errorf("%q gives %q", text, got)
		}
	}
	for _, text := range []string{"-1+2", "=1", "-", "-inf", "@a", " +A1", "-1\n=A1"} {
		if got := SpreadsheetText(text); got != "'"+text {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
